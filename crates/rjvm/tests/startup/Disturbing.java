import java.io.File;
import java.nio.file.Path;
import java.security.Permission;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;

/** Takes away what the library relies on, as its argument says, and shows what still works. */
public class Disturbing {
    static void show(String name, Callable<Object> use) {
        try {
            System.out.println(name + ": " + use.call());
        } catch (Throwable thrown) {
            System.out.println(name + " fails: " + thrown.getClass().getName());
        }
    }

    @SuppressWarnings("removal")
    public static void main(String[] arguments) {
        switch (arguments[0]) {
            case "empty" -> System.setProperties(new Properties());
            case "copied" -> System.setProperties((Properties) System.getProperties().clone());
            case "reset" -> System.setProperties(null);
            case "homeless" -> System.clearProperty("java.home");
            case "guarded" -> System.setSecurityManager(new SecurityManager());
            case "watched" -> System.setSecurityManager(new SecurityManager() {
                @Override
                public void checkPermission(Permission permission) {
                    String name = permission.getName();
                    if (name.startsWith("user.") || name.equals("java.home") || name.startsWith("/")) {
                        System.out.println(permission.getActions().concat(" ").concat(name));
                    }
                }
            });
            default -> {}
        }
        show("format", () -> String.format("%,d", 1234567));
        show("file", () -> new File("a").getAbsolutePath());
        show("path", () -> Path.of("a").toAbsolutePath());
        show("stream", () -> List.of(2, 1).stream().sorted().toList());
        show("reflection", () -> String.class.getMethod("length").invoke("ab"));
    }
}
