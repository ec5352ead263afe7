// options: -Djava.library.path={classes}
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** A library belongs to the loader that loaded it: it finds that loader's classes, and goes when the loader does. */
public class LibraryLifecycle {
    public static class Plugin implements Runnable {
        public Plugin() {}

        /** The class that {@code JNI_OnLoad} found under this one's name. */
        static native Class<?> found();

        @Override
        @SuppressWarnings("restricted")
        public void run() {
            System.loadLibrary("lifecycle");
            System.out.println("finds its own loader's class: " + (found() == Plugin.class));
        }
    }

    static Object runPlugin() throws Exception {
        URL[] path = {LibraryLifecycle.class.getProtectionDomain().getCodeSource().getLocation()};
        Class<?> plugin = new URLClassLoader(path, null).loadClass("LibraryLifecycle$Plugin");
        ((Runnable) plugin.getConstructor().newInstance()).run();
        return plugin;
    }

    static void loadTwice() throws Exception {
        Object first = runPlugin();
        Show.thrownClass("in a second loader", LibraryLifecycle::runPlugin);
        java.lang.ref.Reference.reachabilityFence(first);
    }

    @SuppressWarnings("restricted")
    public static void main(String[] args) throws Exception {
        loadTwice();
        while (System.getProperty("unloaded") == null) {
            System.gc();
            Thread.sleep(10);
        }
        Show.line("unloaded", System.getProperty("unloaded"));
        runPlugin();
        Path junk = Files.writeString(Path.of("libjunk.so"), "This is not a library. ".repeat(9)).toAbsolutePath();
        Throwable refused = Show.caught(() -> System.load(junk.toString()));
        Show.line("not a library", refused.toString().replace(junk.toString(), "PATH"));
    }
}
