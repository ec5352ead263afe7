// jdk: 21

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.runtime.SwitchBootstraps;

/** Constants among patterns, and guards that make a switch start again from a later case. */
public class SwitchCases {
    enum Colour { RED, GREEN { }, BLUE }

    static String ofText(String text) {
        return switch (text) {
            case null -> "null";
            case "a", "\u20ac" -> "constant";
            case String s when s.isEmpty() -> "empty";
            case String s when s.length() == 1 -> "short";
            default -> "long";
        };
    }

    static String ofNumber(Integer number) {
        return switch (number) {
            case 1, -100_000 -> "constant";
            case Integer i when i < 0 -> "negative";
            case Integer i -> "other";
        };
    }

    static String ofLetter(Character letter) {
        return switch (letter) {
            case 'a' -> "constant";
            case Character c when c > 'a' -> "later";
            default -> "earlier";
        };
    }

    static String ofColour(Colour colour) {
        return switch (colour) {
            case GREEN -> "green";
            case Colour c when c.ordinal() == 0 -> "first";
            case RED -> "unreached";
            case Colour c -> "other";
        };
    }

    static String ofObject(Object value) {
        return switch (value) {
            case int[] array when array.length > 0 -> "ints";
            case Object[] array -> "objects";
            case Colour.GREEN -> "green";
            case Comparable<?> c when c instanceof Number -> "number";
            case CharSequence s when s.isEmpty() -> "empty";
            default -> "other";
        };
    }

    public static void main(String[] args) throws Throwable {
        Show.line("text", ofText(null), ofText(new String("a")), ofText("\u20ac"), ofText(""), ofText("b"),
                ofText("bb"));
        Show.line("number", ofNumber(1), ofNumber(-100_000), ofNumber(-1), ofNumber(2));
        Show.line("letter", ofLetter('a'), ofLetter('b'), ofLetter('A'));
        Show.line("colour", ofColour(Colour.RED), ofColour(Colour.GREEN), ofColour(Colour.BLUE));
        Show.line("object", ofObject(new int[1]), ofObject(new int[0]), ofObject(args), ofObject(1L), ofObject(""),
                ofObject("x"), ofObject(Colour.GREEN), ofObject(Colour.RED), ofObject("GREEN"));
        Show.thrown("null", () -> ofColour(null));
        MethodType type = MethodType.methodType(int.class, Object.class, int.class);
        MethodHandle direct = SwitchBootstraps.typeSwitch(MethodHandles.lookup(), "", type, 1, String.class)
                .getTarget();
        Show.line("library", (int) direct.invoke("x", 0), (int) direct.invoke(1L, 0), (int) direct.invoke(null, 2));
    }
}
