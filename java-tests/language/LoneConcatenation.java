/** Joining one value to the empty string gives a literal where String.valueOf does, and otherwise a new string. */
public class LoneConcatenation {
    static void show(String text) {
        System.out.println(text + " " + (text == new String(text).intern()));
    }

    static String lone(boolean value) {
        return "" + value;
    }

    public static void main(String[] args) {
        boolean yes = args.length == 0;
        float single = args.length;
        double wide = args.length;
        String literal = "true";
        show("" + yes);
        show(!yes + "");
        show("" + single / single);
        show("" + 1 / wide);
        show("" + (wide + 1.5));
        show("" + literal);
        show(yes + "!");
        show("!" + yes);
        show("" + yes + yes);
        int literals = 0;
        for (int i = 0; i < 2000; i++) {
            literals += lone(i % 2 == 0) == literal ? 1 : 0;
        }
        System.out.println(literals);
    }
}
