// launch: -p {classes}/modules --add-modules java.sql --add-opens library/library.opened=app -m app/app.ModulePath
// javac: -g --add-exports library/library.internal=app --add-exports library/library.opened=app

package app;

import java.lang.reflect.Field;
import java.util.ServiceLoader;
import java.util.TreeSet;
import library.api.Greeter;
import library.internal.Hidden;
import library.opened.Opened;

/** Named modules: services, readability, and packages that were exported only at compile time. */
public class ModulePath {
    public static void main(String[] args) throws Exception {
        Module app = ModulePath.class.getModule();
        Module library = Greeter.class.getModule();
        System.out.println(app + " " + app.canRead(library) + " " + library.canRead(app) + " "
                + new TreeSet<>(library.getPackages()));
        System.out.println(ModuleLayer.boot().findModule("java.sql") + " " + System.getProperty("jdk.module.main"));
        Greeter greeter = ServiceLoader.load(Greeter.class).findFirst().orElseThrow();
        System.out.println(greeter.greet());
        Field secret = Opened.class.getDeclaredField("secret");
        secret.setAccessible(true);
        System.out.println(secret.get(null));
        try {
            System.out.println(new Hidden().greet());
        } catch (IllegalAccessError e) {
            e.printStackTrace(System.out);
        }
        try {
            greeter.getClass().getConstructor().newInstance();
        } catch (IllegalAccessException e) {
            System.out.println(e);
        }
        Greeter.exportInternalsTo(app);
        System.out.println(Later.greet());
    }

    /** Resolves Hidden afresh, since a failed resolution is remembered for each class. */
    static class Later {
        static String greet() {
            return new Hidden().greet();
        }
    }
}
