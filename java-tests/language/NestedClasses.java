// args: first --second 3

/** Inner, local and anonymous classes, private access within a nest, and erased generics. */
public class NestedClasses {
    private int secret = 1;

    private NestedClasses() {}

    class Inner {
        private int secret = 10;

        class Innermost extends Inner {
            private int sum() {
                return NestedClasses.this.secret++ + Inner.this.secret + super.secret;
            }
        }
    }

    abstract static class Eager {
        Eager() {
            Show.line("captured before the constructor", describe());
        }

        abstract String describe();
    }

    @SuppressWarnings("unchecked")
    static <T> T pretend(Object value) {
        return (T) value;
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    static <T> Class<?> arrayType(T... values) {
        return values.getClass();
    }

    public static void main(String[] args) {
        NestedClasses outer = new NestedClasses();
        Inner.Innermost innermost = outer.new Inner().new Innermost();
        Show.line("inner", innermost.sum(), innermost.sum(), outer.secret, args);
        long captured = args.length;
        new Eager() {
            int field = 5;

            @Override
            String describe() {
                return captured + " " + field;
            }
        };
        class Countdown {
            long run(int n) {
                return n == 0 ? captured : new Countdown().run(n - 1) * 2;
            }
        }
        Show.line("local", new Countdown().run(3), arrayType("a", "b"), arrayType(1, 2.0));
        Show.value("heap pollution", () -> NestedClasses.<String>pretend(1).length());
    }
}
