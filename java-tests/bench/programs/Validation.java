import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import java.util.TreeMap;

/** Exceptions: thrown by the library and the program, wrapped, and passed through finally blocks. */
public class Validation {
    static final int SIZE = 150_000;

    static class Invalid extends Exception {
        private static final long serialVersionUID = 1;

        Invalid(String message, Throwable cause) {
            super(message, cause);
        }
    }

    static int checked;

    static int age(String field) throws Invalid {
        try {
            int age = Integer.parseInt(field);
            if (age > 120) {
                throw new Invalid("too old", null);
            }
            return age;
        } catch (NumberFormatException e) {
            throw new Invalid("not a number", e);
        } finally {
            checked++;
        }
    }

    static int validate(String row) throws Invalid {
        try (StringReader reader = new StringReader(row)) {
            return age(row.split(";")[1]) + reader.read();
        } catch (IOException | ArrayIndexOutOfBoundsException e) {
            throw new Invalid("malformed", e);
        }
    }

    public static void main(String[] args) {
        String[] rows = {"ann;34", "bob;x", "cy", "di;200", "ed;7"};
        Map<String, Integer> outcomes = new TreeMap<>();
        for (int i = 0; i < SIZE; i++) {
            try {
                outcomes.merge("valid", validate(rows[i % rows.length]), Integer::sum);
            } catch (Invalid e) {
                outcomes.merge(e.getMessage(), 1, Integer::sum);
            }
        }
        System.out.println(checked + " " + outcomes);
    }
}
