import java.util.List;

/** The generated equals, hashCode and toString of records. */
public class Records {
    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}
    record Pair<A, B>(A left, B right) {}
    record Real(float f, double d) {}

    record Range(int low, int high) implements Comparable<Range> {
        Range {
            if (low > high) {
                throw new IllegalArgumentException(low + " > " + high);
            }
        }

        @Override
        public int low() {
            return -1;
        }

        @Override
        public int compareTo(Range other) {
            return Integer.compare(high, other.high);
        }
    }

    record Noisy(String name) {
        @Override
        public boolean equals(Object other) {
            Show.line("equals", name);
            return true;
        }

        @Override
        public int hashCode() {
            Show.line("hashCode", name);
            return name.length();
        }
    }

    public static void main(String[] args) {
        All all = new All(true, (byte) -1, '\u20ac', (short) -2, 3, -1L << 35, 1.5f, -2.5, null);
        Show.line("all", all, all.hashCode(),
                all.equals(new All(true, (byte) -1, '\u20ac', (short) -2, 3, -1L << 35, 1.5f, -2.5, null)));
        Show.line("others", all.equals(null), all.equals("x"), new Empty(), new Empty().hashCode(),
                new Empty().equals(new Empty()));
        Show.line("nan and zero", new Real(Float.NaN, Double.NaN).equals(new Real(0f / 0f, 0d / 0d)),
                new Real(0, 0).equals(new Real(0, -0d)), new Real(-0f, 0).equals(new Real(0, 0)),
                new Real(Float.NaN, -0d).hashCode());
        Pair<Object, Object> nested = new Pair<>(new Pair<>(1, "a"), List.of(2.0));
        Show.line("nested", nested, nested.hashCode(), new Pair<>(new int[0], 1).equals(new Pair<>(new int[0], 1)));
        Show.line("fields, not accessors", new Range(1, 2), new Range(1, 2).low(),
                new Range(1, 2).equals(new Range(0, 2)));
        Show.value("compact constructor", () -> new Range(2, 1));
        Show.line("order", new Pair<>(new Noisy("a"), new Noisy("bb")).hashCode());
        Show.line("one component", new Pair<>(new Noisy("a"), 1).equals(new Pair<>(new Noisy("b"), 1)));
        record Local(char \u00e9) {}
        Show.line("local", new Local('x'));
    }
}
