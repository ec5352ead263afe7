// trace: no

import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.AllPermission;
import java.security.Permissions;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.PropertyPermission;

/** Access control follows the domains on the stack and doPrivileged, where the JDK still has it. */
@SuppressWarnings("removal")
public class Privileges {
    public static class Trusted implements java.util.function.BiFunction<PrivilegedAction<String>, Object, String> {
        @Override
        public String apply(PrivilegedAction<String> action, Object context) {
            PrivilegedAction<String> own = () -> {
                try {
                    AccessController.checkPermission(new PropertyPermission("secret", "write"));
                    return "allowed";
                } catch (SecurityException e) {
                    return "denied";
                }
            };
            return "plain".equals(context) ? own.run()
                    : AccessController.doPrivileged(action == null ? own : action, (AccessControlContext) context);
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        byte[] bytes = Privileges.class.getResourceAsStream("Privileges$Trusted.class").readAllBytes();
        Permissions all = new Permissions();
        all.add(new AllPermission());
        var trusted = (java.util.function.BiFunction<PrivilegedAction<String>, Object, String>) new ClassLoader(null) {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length, new ProtectionDomain(null, all));
            }
        }.define().getConstructor().newInstance();
        AccessControlContext own = AccessController.getContext();
        String[] last = new String[4];
        // Often enough for the methods to get hot.
        for (int i = 0; i < 3000; i++) {
            last[0] = trusted.apply(null, "plain");
            last[1] = trusted.apply(null, null);
            last[2] = trusted.apply(null, own);
            last[3] = trusted.apply(() -> trusted.apply(null, "plain"), null);
        }
        Show.line("verdicts", (Object) last);
    }
}
