import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Set;

/** Defines its own copies of a program's classes, from the class files on the class path. */
class BytesLoader extends ClassLoader {
    private final Set<String> own;

    /** Defines the named classes itself and leaves the rest to the application loader. */
    BytesLoader(String loaderName, String... own) {
        super(loaderName, ClassLoader.getSystemClassLoader());
        this.own = Set.of(own);
    }

    static byte[] bytesOf(String className) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(className.replace('.', '/').concat(".class"))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Class<?> define(String name, byte[] bytes) {
        return defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!own.contains(name)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name, bytesOf(name));
        }
    }
}
