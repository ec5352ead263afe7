import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the methods behind records, concatenation and serializable lambdas call, and in which order. */
public class GeneratedMethods implements Serializable {
    private static final long serialVersionUID = 1;
    private static final List<String> CALLS = new ArrayList<>();

    interface Task extends Supplier<Object>, Serializable {}

    static final class Noisy {
        private final String name;

        Noisy(String name) {
            this.name = name;
        }

        @Override
        public boolean equals(Object other) {
            return CALLS.add("equals " + name);
        }

        @Override
        public int hashCode() {
            CALLS.add("hashCode " + name);
            return 7;
        }

        @Override
        public String toString() {
            CALLS.add("toString " + name);
            return name;
        }
    }

    record Three(Noisy first, int number, Noisy second, Noisy third) {}
    record Every(boolean z, byte b, char c, short s, int i, long j, float f, double d, String größe, Object o) {}
    record Empty() {}

    static void calls(Object result) {
        Show.line("calls", result, CALLS);
        CALLS.clear();
    }

    static Three three(int number) {
        return new Three(new Noisy("a"), number, new Noisy(null), new Noisy("c"));
    }

    static Every every(float f, double d) {
        return new Every(true, (byte) -1, '\u20ac', (short) -2, Integer.MIN_VALUE, Long.MIN_VALUE, f, d, null, 1);
    }

    private Object own() {
        return "own";
    }

    static Object roundTrip(Object lambda) throws Exception {
        Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
        Show.line("serialized", replace.getModifiers(), replace.trySetAccessible() ? replace.invoke(lambda) : "closed");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(lambda);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        calls(three(1).equals(three(1)));
        calls(three(1).equals(three(2)));
        calls(three(1).hashCode());
        calls(three(1).toString());
        Show.line("every", every(Float.NaN, -0d), every(1.5f, 1e100).hashCode(), new Empty(), new Empty().hashCode());
        Show.line("floats", every(Float.NaN, 0).equals(every(Float.NaN, 0)), every(0, 0d).equals(every(0, -0d)));
        Show.line("others", new Empty().equals(null), new Empty().equals("x"), new Empty().equals(new Empty()));

        for (long value = 1; value > 0; value *= 10) {
            Show.line("digits", value + "|" + (value - 1) + "|" + -value + "\u0100" + (int) value + (byte) value);
        }
        for (char c : new char[] {0, 1, 2, 0xff, 0x100, 0xd800}) {
            String joined = "\u00e9" + c + "\1\2" + c;
            Show.line("characters", joined.chars().boxed().toList(), joined.equals(new String(joined.toCharArray())));
        }
        String empty = args.length == 0 ? "" : null;
        Show.line("fresh", (empty + "") == empty, (empty + empty).isEmpty());

        long wide = 1L << 40;
        char letter = 'x';
        Task[] tasks = {() -> wide + ":" + letter, new GeneratedMethods()::own, ArrayList::new, "text"::length,
            List.of(1)::size, List::of, List.of(2)::toString};
        for (Task task : tasks) {
            Show.value("task", () -> ((Task) roundTrip(task)).get());
        }
        Comparator<String> byLength = Comparator.comparing((Function<String, Integer> & Serializable) String::length);
        Show.line("comparator", byLength.getClass().getInterfaces(), roundTrip(byLength).getClass().isHidden());
    }
}
