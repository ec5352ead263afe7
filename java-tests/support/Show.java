import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Prints results as labelled lines. It uses no invokedynamic, so the simplest programs need none. */
final class Show {
    interface Value {
        Object get() throws Throwable;
    }

    interface Action {
        void run() throws Throwable;
    }

    private Show() {}

    static void line(String label, Object... values) {
        StringBuilder line = new StringBuilder(label).append(':');
        for (Object value : values) {
            line.append(' ').append(text(value));
        }
        System.out.println(line);
    }

    /** Prints the value, or what computing it throws. */
    static void value(String label, Value value) {
        Object result;
        try {
            result = value.get();
        } catch (Throwable thrown) {
            result = thrown;
        }
        line(label, result);
    }

    /** Prints what the action throws, with messages and causes. */
    static void thrown(String label, Action action) {
        Throwable thrown = caught(action);
        line(label, thrown == null ? "completed" : thrown);
    }

    /** Prints only the class of what the action throws, where the message is the VM's own choice. */
    static void thrownClass(String label, Action action) {
        Throwable thrown = caught(action);
        line(label, thrown == null ? "completed" : thrown.getClass().getName());
    }

    static Throwable caught(Action action) {
        try {
            action.run();
            return null;
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    static void trace(Throwable thrown) {
        thrown.printStackTrace(System.out);
    }

    /** Sorted text of each element, for APIs that promise no order. */
    static List<String> sorted(Object[] values) {
        List<String> texts = new ArrayList<>();
        for (Object value : values) {
            texts.add(text(value));
        }
        Collections.sort(texts);
        return texts;
    }

    static String text(Object value) {
        if (value instanceof Throwable thrown) {
            String text = withoutHashes(thrown.toString());
            return thrown.getCause() == null ? text : text.concat(" <- ").concat(text(thrown.getCause()));
        }
        if (value != null && value.getClass().isArray()) {
            String wrapped = Arrays.deepToString(new Object[] {value});
            return wrapped.substring(1, wrapped.length() - 1);
        }
        return String.valueOf(value);
    }

    /** Drops the identity hashes after each '@', which differ from run to run. */
    private static String withoutHashes(String text) {
        StringBuilder result = new StringBuilder();
        boolean inHash = false;
        for (char c : text.toCharArray()) {
            inHash = inHash && (c == 'x' || Character.digit(c, 16) >= 0);
            if (!inHash) {
                result.append(c);
                inHash = c == '@';
            }
        }
        return result.toString();
    }
}
