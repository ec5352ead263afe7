/** Each kind of call, with arguments of mixed widths, recursion, and methods of arrays. */
public class Calls {
    interface Shape {
        int sides();

        default int doubled() {
            return twice(sides());
        }

        private int twice(int n) {
            return n + sides();
        }

        static Shape square() {
            return new Square();
        }
    }

    abstract static class Polygon implements Shape {
        final int seenInConstructor = sides();

        private int secret() {
            return 1;
        }

        Object describe() {
            return "polygon";
        }
    }

    static class Square extends Polygon {
        int sides = 4;

        @Override
        public int sides() {
            return sides;
        }

        int secret() {
            return 2;
        }

        @Override
        String describe() {
            return "square ".concat((String) super.describe());
        }

        @Override
        public int hashCode() {
            return 44;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Square;
        }
    }

    double mixed(byte b, long j, float f, Object o, double d, char c, long k, short s, boolean z, double e, int i) {
        Show.line("arguments", b, j, f, o, d, c, k, s, z, e, i);
        return d + e;
    }

    static int ackermann(int m, int n) {
        return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
    }

    static long depth(int n) {
        return n == 0 ? 0 : n + depth(n - 1);
    }

    public static void main(String[] args) {
        Shape shape = Shape.square();
        Polygon polygon = (Polygon) shape;
        Show.line("dispatch", shape.sides(), shape.doubled(), polygon.sides(), polygon.doubled(), polygon.describe());
        Show.line("private", polygon.secret(), ((Square) shape).secret(), polygon.seenInConstructor);
        Show.line("Object's methods through an interface", shape.hashCode(), shape.equals(polygon), shape.getClass());
        Show.line("result", new Calls().mixed((byte) -1, 1L << 50, 1.5f, "o", -2.5, 'c', -3, (short) -4, true, 1e100,
                7));
        Show.line("recursion", ackermann(2, 3), depth(2000));
        Show.line("array", args.equals(args), args.hashCode() == System.identityHashCode(args), args.getClass(),
                args.length);
    }
}
