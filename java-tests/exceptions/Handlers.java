import java.io.FileNotFoundException;
import java.io.IOException;

/** Which handler runs, what finally does, and locals that only a handler reads. */
public class Handlers {
    static final StringBuilder LOG = new StringBuilder();

    static void raise(int kind) throws Exception {
        switch (kind) {
            case 0 -> throw new FileNotFoundException("file");
            case 1 -> throw new IllegalStateException("state");
            case 2 -> throw new AssertionError("error");
            case 3 -> throw new Exception("plain");
            default -> LOG.append("none ");
        }
    }

    static int nested(int kind) throws Exception {
        try {
            try {
                raise(kind);
                return 1;
            } catch (IOException | IllegalStateException e) {
                LOG.append("multi ");
                raise(kind + 1);
                return 2;
            } finally {
                LOG.append("inner ");
            }
        } catch (RuntimeException e) {
            return 3;
        } finally {
            LOG.append("outer ");
        }
    }

    @SuppressWarnings("finally")
    static long overridden(int kind) {
        long result = 10;
        for (int i = 0; i < 2; i++) {
            try {
                raise(kind);
                return result;
            } finally {
                result++;
                if (kind < 3) {
                    continue;
                }
                if (kind == 3) {
                    return -result;
                }
                break;
            }
        }
        return result;
    }

    static void collectAndThrow() {
        System.gc();
        throw new IllegalStateException();
    }

    static void liveOnlyInHandler(int[] array, int zero) {
        Object witness = new StringBuilder("first");
        int step = 0;
        long wide = 1;
        try {
            step = 1;
            wide = array[0];
            witness = new StringBuilder("second");
            step = 2;
            step = step / zero;
            wide = 1L << 40;
            collectAndThrow();
        } catch (RuntimeException e) {
            Show.line("handler", witness, step, wide, e.getClass());
        }
    }

    public static void main(String[] args) {
        for (int kind = 0; kind < 5; kind++) {
            try {
                Show.line("nested", nested(kind), LOG);
            } catch (Throwable e) {
                Show.line("nested", e, LOG);
            }
            Show.line("finally", overridden(kind));
            LOG.setLength(0);
        }
        liveOnlyInHandler(null, 0);
        liveOnlyInHandler(new int[] {5}, 0);
        liveOnlyInHandler(new int[] {5}, 1);
    }
}
