import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Reads groups of class files, gives each group a loader of its own, and links its first class. It then calls that
 * class's test method as often as the first argument says, or until the result changes. It prints a line for each
 * group: the outcome, the classes that linking asked for, and the error's message.
 */
public final class Linker extends ClassLoader {
    private final Map<String, byte[]> files = new LinkedHashMap<>();
    private final Set<String> requested = new TreeSet<>();
    private String message = "";

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        try (var input = new DataInputStream(new BufferedInputStream(new FileInputStream(arguments[1])))) {
            for (int groups = input.readInt(); groups > 0; groups--) {
                Linker linker = new Linker();
                for (int count = input.readInt(); count > 0; count--) {
                    String name = input.readUTF();
                    byte[] bytes = new byte[input.readInt()];
                    input.readFully(bytes);
                    linker.files.put(name, bytes);
                }
                System.out.println(linker.report(Integer.parseInt(arguments[0])));
            }
        }
    }

    private String report(int calls) throws ReflectiveOperationException {
        Class<?> first = null;
        String outcome = "links";
        try {
            Class<?> defined = findClass(files.keySet().iterator().next());
            // Reflection links a class without initialising it.
            defined.getFields();
            first = defined;
        } catch (LinkageError | SecurityException error) {
            outcome = describe(error);
        }
        String loads = printable(String.join(" ", requested));
        if (calls > 0 && first != null) {
            String once = call(first);
            String again = once;
            for (int n = 1; n < calls && again.equals(once); n++) {
                again = call(first);
            }
            outcome = once.equals(again) ? once : once + ", then " + again;
        }
        return String.join("\t", outcome, loads, printable(message));
    }

    private String call(Class<?> subject) throws ReflectiveOperationException {
        try {
            return String.valueOf(subject.getMethod("test").invoke(null));
        } catch (InvocationTargetException thrown) {
            return "throws " + describe(thrown.getCause());
        }
    }

    private String describe(Throwable error) {
        message = String.valueOf(error.getMessage());
        return error.getClass().getSimpleName();
    }

    private static String printable(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (characters[i] < ' ' || characters[i] > '~') {
                characters[i] = characters[i] == '\n' ? '|' : '?';
            }
        }
        return new String(characters);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        requested.add(name);
        return files.containsKey(name) ? findClass(name) : super.loadClass(name, resolve);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = files.get(name);
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }
}
