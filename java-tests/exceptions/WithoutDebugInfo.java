// javac: -g:none

/** Messages and traces of a class that has no names of locals, no lines and no source file. */
public class WithoutDebugInfo {
    String field;

    int measure(long pad, String parameter, int kind) {
        String local = null;
        if (kind == 3) {
            parameter = field;
        }
        return kind == 0 ? field.length() : kind == 1 ? local.length() : parameter.length();
    }

    static int first(int[][] arrays, int index) {
        return arrays[index][0];
    }

    public static void main(String[] args) {
        for (int kind = 0; kind < 4; kind++) {
            int chosen = kind;
            Show.trace(Show.caught(() -> new WithoutDebugInfo().measure(0, null, chosen)));
        }
        Show.value("static", () -> first(new int[1][], 0));
    }
}
