import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.ResourceBundle;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** Resources, services, packages and code sources on the class path. */
public class ClassPathResources {
    public static class Provider implements Supplier<String> {
        @Override
        public String get() {
            return "provided";
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader app = ClassPathResources.class.getClassLoader();
        Show.line("loaders", app.getName(), app.getParent().getName(), app.getParent().getParent(),
                app == ClassLoader.getSystemClassLoader());
        Show.line("bundle", ResourceBundle.getBundle("messages").getString("greeting"), app.getResource("missing"));
        Show.line("services", ServiceLoader.load(Supplier.class).findFirst().orElseThrow().get());
        URL location = ClassPathResources.class.getProtectionDomain().getCodeSource().getLocation();
        Show.line("code source", Path.of(location.toURI()).equals(Path.of(System.getProperty("java.class.path"))),
                Provider.class.getProtectionDomain() == ClassPathResources.class.getProtectionDomain(),
                String.class.getProtectionDomain().getCodeSource());
        URL object = Object.class.getResource("Object.class");
        try (InputStream in = object.openStream()) {
            Show.line("the JDK's image", object, in.readNBytes(4), Files.size(Path.of(object.toURI())) > 1000);
        }
        Show.line("packages", String.class.getPackage(), ClassPathResources.class.getPackage(),
                String.class.getPackage().isSealed(), Arrays.stream(Package.getPackages())
                .anyMatch(p -> p.getName().equals("java.util")));
        Show.line("platform class", java.sql.Date.class.getProtectionDomain().getCodeSource().getLocation());
    }
}
