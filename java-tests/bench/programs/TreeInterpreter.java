import java.util.Random;

/** Interface calls with many receivers: a syntax tree that evaluates itself. */
public class TreeInterpreter {
    static final int SIZE = 200_000;

    interface Node {
        long evaluate(long[] variables);
    }

    record Literal(long value) implements Node { @Override public long evaluate(long[] v) { return value; } }
    record Load(int slot) implements Node { @Override public long evaluate(long[] v) { return v[slot]; } }
    record Store(int slot, Node value) implements Node { @Override public long evaluate(long[] v) { return v[slot] = value.evaluate(v); } }
    record Add(Node a, Node b) implements Node { @Override public long evaluate(long[] v) { return a.evaluate(v)
            + b.evaluate(v); } }
    record Multiply(Node a, Node b) implements Node { @Override public long evaluate(long[] v) { return a.evaluate(v) * b.evaluate(v); } }
    record Xor(Node a, Node b) implements Node { @Override public long evaluate(long[] v) { return a.evaluate(v) ^ b.evaluate(v); } }
    record Halve(Node a) implements Node { @Override public long evaluate(long[] v) { return a.evaluate(v) >> 1; } }
    record IfOdd(Node test, Node then, Node otherwise) implements Node {
        @Override
        public long evaluate(long[] v) {
            return (test.evaluate(v) & 1) != 0 ? then.evaluate(v) : otherwise.evaluate(v);
        }
    }

    static Node grow(Random random, int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? new Literal(random.nextInt(100)) : new Load(random.nextInt(8));
        }
        Node first = grow(random, depth - 1);
        return switch (random.nextInt(6)) {
            case 0 -> new Store(random.nextInt(8), first);
            case 1 -> new Add(first, grow(random, depth - 1));
            case 2 -> new Multiply(first, grow(random, depth - 1));
            case 3 -> new Xor(first, grow(random, depth - 1));
            case 4 -> new Halve(first);
            default -> new IfOdd(first, grow(random, depth - 1), grow(random, depth - 1));
        };
    }

    public static void main(String[] args) {
        Node program = grow(new Random(5), 10);
        long[] variables = new long[8];
        long sum = 0;
        for (int i = 0; i < SIZE; i++) {
            variables[i & 7] = i;
            sum += program.evaluate(variables);
        }
        System.out.println(sum);
    }
}
