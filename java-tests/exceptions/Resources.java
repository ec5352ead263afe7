import java.io.IOException;

/** try-with-resources: closing order and suppressed exceptions. */
public class Resources {
    record Door(String name, boolean stuck) implements AutoCloseable {
        @Override
        public void close() {
            Show.line("close", name);
            if (stuck) {
                throw new IllegalStateException(name);
            }
        }
    }

    static String use(boolean stuck, boolean fail) throws IOException {
        try (Door a = new Door("a", stuck); Door none = null; Door b = new Door("b", stuck)) {
            if (fail) {
                throw new IOException("body", new Error("cause"));
            }
            return a.name + none + b.name;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 4; i++) {
            try {
                Show.line("result", use(i % 2 == 1, i >= 2));
            } catch (IOException | RuntimeException e) {
                Show.trace(e);
            }
        }
    }
}
