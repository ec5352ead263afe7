import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;

/** Runs a jar with a manifest, a source file, and the same jar through URLClassLoader. */
public class Launching {
    public static class InJar {
        public static void main(String[] args) throws Exception {
            String.class.getDeclaredField("value").setAccessible(true);
            System.out.println(InLibrary.name() + " " + List.of(args) + " " + System.getProperty("java.class.path")
                    + " " + System.getProperty("key"));
            System.exit(4);
        }
    }

    public static class InLibrary {
        public static String name() {
            return Path.of(InLibrary.class.getProtectionDomain().getCodeSource().getLocation().getPath()).getFileName()
                    .toString();
        }
    }

    static void jar(String file, String className, String manifest) throws IOException {
        byte[] text = ("Manifest-Version: 1.0\n" + manifest).getBytes(StandardCharsets.UTF_8);
        try (JarOutputStream out = new JarOutputStream(new FileOutputStream(file),
                new Manifest(new ByteArrayInputStream(text)))) {
            out.putNextEntry(new ZipEntry(className + ".class"));
            out.write(BytesLoader.bytesOf(className));
        }
    }

    public static void main(String[] args) throws Exception {
        jar("my app.jar", "Launching$InJar",
                "Main-Class: Launching$InJar\nClass-Path: library.jar\nAdd-Opens: java.base/java.lang\n");
        jar("library.jar", "Launching$InLibrary", "");
        ChildVm.show("jar", ChildVm.with("-Dkey=value", "-jar", "my app.jar", "", "two words", "\u00e9"));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {new File("my app.jar").toURI().toURL()}, null)) {
            Show.line("URLClassLoader", loader.loadClass("Launching$InLibrary").getMethod("name").invoke(null));
        }
        Files.writeString(Path.of("Script.java"),
                "class Script { public static void main(String[] a) { System.out.println(a[0]); } }");
        ChildVm.show("source file", ChildVm.with("Script.java", "argument"));
    }
}
