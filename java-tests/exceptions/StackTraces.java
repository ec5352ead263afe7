import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Frames, line numbers and modules in stack traces. */
public class StackTraces {
    static class Custom extends RuntimeException {
        private static final long serialVersionUID = 1;

        Custom(boolean writable) {
            super("custom", null, true, writable);
        }

        @Override
        public Throwable fillInStackTrace() {
            return super.fillInStackTrace();
        }
    }

    static class Initialised {
        static final Throwable IN_STATIC = new Throwable("static");
        final Throwable inField = new Throwable("field");
    }

    interface Defaulted {
        default Throwable make() {
            return new Throwable("default");
        }
    }

    static Throwable deep(int depth) {
        return depth == 0 ? new Throwable() : deep(depth - 1);
    }

    static void fail(Object ignored) {
        throw new IllegalArgumentException("failed");
    }

    public static void main(String[] args) {
        Show.trace(new Custom(true));
        Show.trace(new Custom(false));
        Show.trace(new Initialised().inField);
        Show.trace(Initialised.IN_STATIC);
        Show.trace(new Defaulted() {}.make());
        Show.trace(deep(2).fillInStackTrace());
        Show.line("depth is capped", deep(2000).getStackTrace().length);
        Show.trace(Show.caught(() -> List.of(1).forEach(StackTraces::fail)));
        Show.trace(Show.caught(() -> Integer.parseInt("x")));
        Show.trace(Show.caught(() -> System.arraycopy(args, 0, args, 0, 1)));
        Show.trace(Show.caught(() -> "abc".charAt(3)));
        Show.trace(Show.caught(() -> Math.addExact(Integer.MAX_VALUE, 1)));
        Show.trace(Show.caught(() -> new ArrayList<String>().get(0)));
        Show.trace(Show.caught(() -> Objects.requireNonNull(null)));
        Show.trace(Show.caught(() -> new StringBuilder()
                .append(1)
                .deleteCharAt(5)
                .append(2)));
        Comparable<String> bridged = new Comparable<>() {
            @Override
            public int compareTo(String other) {
                return 1 / other.length();
            }
        };
        Show.trace(Show.caught(() -> bridged.compareTo("")));
        for (StackTraceElement e : Thread.currentThread().getStackTrace()) {
            Show.line("element", e.getClassLoaderName(), e.getModuleName(), e.getModuleVersion(), e.getClassName(),
                    e.getMethodName(), e.getFileName(), e.getLineNumber(), e.isNativeMethod());
        }
    }
}
