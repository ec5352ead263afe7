// jdk: 21

import java.util.List;

/** Pattern switches, record patterns and guards. */
public class Patterns {
    sealed interface Shape {}
    record Circle(double radius) implements Shape {}
    record Group(Shape first, Shape second) implements Shape {}
    enum Dot implements Shape { SMALL, LARGE }

    record Faulty(int value) {
        @Override
        public int value() {
            throw new IllegalStateException("accessor");
        }
    }

    static String describe(Shape shape) {
        return switch (shape) {
            case Dot.SMALL -> "small";
            case Dot dot -> "dot " + dot;
            case Circle(double r) when r > 1 -> "big circle";
            case Circle circle -> circle.toString();
            case Group(Circle(var a), Circle(var b)) -> "circles " + (a + b);
            case Group(Shape first, Shape second) -> describe(first) + " & " + describe(second);
        };
    }

    static String classify(Object value) {
        return switch (value) {
            case null -> "null";
            case Integer i when i < 0 -> "negative";
            case Integer i when i == 0 -> "zero";
            case Number n -> "number";
            case CharSequence s when s.isEmpty() -> "empty";
            case int[] array -> "ints";
            case Object[] array -> "objects";
            case Faulty(int v) -> "unreachable";
            default -> "other";
        };
    }

    public static void main(String[] args) {
        for (Shape shape : new Shape[] {Dot.SMALL, new Circle(2), new Group(new Circle(1), new Circle(2)),
                new Group(Dot.LARGE, new Circle(0)), null}) {
            Show.value("shape", () -> describe(shape));
        }
        for (Object value : new Object[] {null, -1, 0, 1, 2L, "", "x", new int[0], args, new Faulty(1)}) {
            Show.value("object", () -> classify(value));
        }
        for (String text : new String[] {"a", "bb", "c", null}) {
            Show.line("string", switch (text) {
                case "a" -> 1;
                case String s when s.length() > 1 -> 2;
                case null, default -> 3;
            });
        }
        for (Character c : List.of('a', '1', '-')) {
            Show.line("char", switch (c) {
                case 'a' -> 1;
                case Character d when Character.isDigit(d) -> 2;
                default -> 3;
            });
        }
        for (Dot dot : Dot.values()) {
            Show.line("enum", switch (dot) { case SMALL -> 1; case Dot d when args.length > 0 -> 2; case Dot d -> 3; });
        }
    }
}
