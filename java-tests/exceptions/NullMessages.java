import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Helpful NullPointerException messages: every failing instruction and every source of the null. */
public class NullMessages {
    static NullMessages shared;
    static int[][][] cube = new int[2][2][];
    static int position = 1;
    NullMessages next;
    int number;
    long wide;
    String[] names = new String[300];
    Integer boxed;

    enum Color { RED }

    class Inner {}

    static NullMessages make(int i, long[][] j, String s, Object o, List<String> list, StringBuilder b) {
        return null;
    }

    NullMessages self() {
        return this;
    }

    private void hidden() {}

    void fromThis(NullMessages parameter, long pad, String last, int kind) {
        switch (kind) {
            case 0 -> next.number++;
            case 1 -> parameter.hidden();
            case 2 -> last.length();
            case 3 -> names[kind].length();
            default -> {
                last = names[0];
                last.isEmpty();
            }
        }
    }

    static void arrays(boolean[] z, byte[] b, char[] c, short[] s, int[] i, long[] j, float[] f, double[] d,
            Object[] o) {
        List<Show.Value> accesses = List.of(
                () -> z[0], () -> b[0], () -> c[0], () -> s[0], () -> i[0], () -> j[0], () -> f[0], () -> d[0],
                () -> o[0],
                () -> z[0] = true, () -> b[0] = 1, () -> c[0] = 1, () -> s[0] = 1, () -> i[0] = 1, () -> j[0] = 1,
                () -> f[0] = 1,
                () -> d[0] = 1, () -> o[0] = "", () -> j[0]++, () -> i.length, () -> o.clone());
        accesses.forEach(access -> Show.value("array", access));
    }

    public static void main(String[] args) {
        NullMessages none = null;
        NullMessages some = new NullMessages();
        NullMessages ring = new NullMessages();
        ring.next = new NullMessages();
        ring.next.next = ring;
        int one = 1;
        arrays(null, null, null, null, null, null, null, null, null);
        for (int kind = 0; kind < 5; kind++) {
            int chosen = kind;
            Show.thrown("this", () -> some.fromThis(null, 0, null, chosen));
        }
        Show.value("getfield", () -> none.number);
        Show.value("putfield", () -> none.wide = 1);
        Show.value("static", () -> shared.next);
        Show.value("chain", () -> some.next.next);
        Show.value("long chain", () -> ring.next.next.next.next.next.next.boxed.toString());
        Show.value("constant index", () -> cube[0][1][0]);
        Show.value("local index", () -> cube[one][one].length);
        Show.value("field index", () -> cube[position][some.number][0] = 1);
        Show.value("computed index", () -> cube[one - 1][Math.abs(one)][0]);
        Show.value("large index", () -> some.names[100].length() + some.names[299].length());
        Show.value("array index", () -> some.names[new int[] {299}[0]].length());
        Show.value("result", () -> make(0, null, "", "", null, null).number);
        Show.value("result's field", () -> some.self().self().next.self());
        Show.value("library result", () -> new HashMap<String, String>().get("k").length());
        Show.value("signature", () -> ((String) null).regionMatches(true, 0, "", 0, 0));
        Show.value("interface", () -> ((Map<String, int[]>) null).put("", null));
        Show.value("either", () -> (one > 0 ? none : some).number);
        Show.value("assignment", () -> (some.next = none).number);
        Show.value("unboxing", () -> some.boxed + 1);
        Show.value("string switch", () -> switch (some.names[0]) { case "a" -> 1; default -> 0; });
        Show.value("enum switch", () -> switch ((Color) null) { case RED -> 1; });
        Show.value("outer instance", () -> none.new Inner());
        Show.value("method reference", () -> (Supplier<Object>) none::self);
        Show.value("unbound receiver", () -> ((Function<String, Object>) String::length).apply(null));
        Show.value("inside the JDK", () -> "a".concat(null));
        Show.value("inside the JDK", () -> new String((char[]) null));
        Show.value("Object's method", () -> none.getClass());
        Show.value("Object's method", () -> none.hashCode());
        Show.value("explicit", () -> new NullPointerException());
        Show.thrown("native", () -> System.arraycopy(null, 0, args, 0, 0));
        Show.thrown("throw", () -> {
            RuntimeException absent = null;
            throw absent;
        });
        Show.thrown("for", () -> {
            for (int element : cube[0][0]) {
                position += element;
            }
        });
        Throwable refilled = Show.caught(() -> none.self());
        Show.line("refilled", refilled.fillInStackTrace());
    }
}
