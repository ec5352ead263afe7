import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntBinaryOperator;

/** Enums with bodies, and switches on enums, strings and boxes. */
public class EnumsAndSwitches {
    enum Operation implements IntBinaryOperator {
        ADD { @Override public int applyAsInt(int a, int b) { return a + b; } },
        MULTIPLY { @Override public int applyAsInt(int a, int b) { return a * b; } }
    }

    static int ofString(String text) {
        return switch (text) {
            case "Aa" -> 1;
            case "BB" -> 2;
            case "", "\0" -> 3;
            default -> {
                int length = text.length();
                yield -length;
            }
        };
    }

    public static void main(String[] args) {
        for (Operation operation : Operation.values()) {
            Show.line("enum", operation, operation.ordinal(), operation.applyAsInt(3, 4), operation.getClass(), operation.getDeclaringClass(), operation.getClass().isEnum(), switch (operation) {
                case ADD -> '+';
                case MULTIPLY -> '*';
            });
        }
        Show.value("valueOf", () -> Operation.valueOf("ADD"));
        Show.value("unknown", () -> Operation.valueOf("add"));
        Show.line("collections", EnumSet.complementOf(EnumSet.of(Operation.ADD)),
                new EnumMap<>(Map.of(TimeUnit.DAYS, 1, TimeUnit.SECONDS, 2)));
        Show.line("equal hashes", ofString("Aa"), ofString("BB"), ofString("C#"), ofString(""), ofString("\0"));
        Character boxed = 'b';
        Show.line("boxed", switch (boxed) { case 'a' -> 1; case 'b' -> 2; default -> 3; });
        Show.line("box caches", Integer.valueOf(127) == Integer.valueOf(127), Long.valueOf(-128) == Long.valueOf(-128),
                boxed == Character.valueOf('b'));
        Show.line("text block", """
                one \
                line\ttabbed
                  indented""");
    }
}
