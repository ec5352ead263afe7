/** String concatenation of every type, with awkward constants and side effects. */
public class Concatenation {
    static class Noisy {
        final String text;

        Noisy(String text) {
            this.text = text;
        }

        @Override
        public String toString() {
            Show.line("toString", text);
            System.gc();
            return "fail".equals(text) ? text.substring(9) : text;
        }
    }

    public static void main(String[] args) {
        boolean z = true;
        byte b = -128;
        short s = -32768;
        char c = '\u00e9';
        char wide = '\u20ac';
        int i = Integer.MIN_VALUE;
        long j = Long.MIN_VALUE;
        float f = 1e10f;
        double d = -0d;
        String none = null;
        String empty = "";
        Object boxed = 'x';
        Show.line("types", "" + z + b + s + c + i + j + f + d + none + boxed, c + "|" + wide, b + s + "" + b + s,
                none + none);
        Show.line("floats", "" + Float.NaN * f + 1 / d + (f + 0.1) + 1e-5f / f + 100.0 * (d + 1));
        Show.line("recipe tags", (i + "\u0001" + z + "a\u0002b" + j).chars().boxed().toList());
        Show.line("a new string each time", empty + "a" == "a", (empty + empty) == empty, (empty + "a").equals("a"),
                (c + "").equals("\u00e9"));
        Show.line("objects", new Noisy("one") + "," + new Noisy(null) + "," + new Noisy("\u4e16"));
        Show.value("throwing", () -> "a" + new Noisy("fail"));
        StringBuilder changing = new StringBuilder("x");
        Show.line("evaluation order", "" + changing + changing.append("y") + i++ + i);
        none += 1;
        boxed += "y";
        String[] array = {"a"};
        array[0] += wide;
        Show.line("compound", none, boxed, array);
        Show.line("long", "" + j + d + j + d + j + d + j + d + j + d + j + d + j + d + j + d + j + d + j + d + j + d
                + j + d + i + wide);
    }
}
