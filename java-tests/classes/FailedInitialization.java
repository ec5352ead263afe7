/** A failed initialiser poisons its class and subclasses, even at sites that worked while it ran. */
public class FailedInitialization {
    static int fail(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) thrown;
    }

    static class Broken { static int value = fail(new IllegalStateException("broken")); static void call() {} }
    static class Heir extends Broken {}
    static class WithError { static int value = fail(new AssertionError("as it is")); }
    interface BrokenInterface { int VALUE = fail(new ArithmeticException()); default void method() {} }
    static class Implementor implements BrokenInterface {}

    static Leaky leaked;

    static class Leaky {
        static int value = 7;

        static {
            for (int i = 0; i < 2000; i++) {
                read();
                call();
                leaked = allocate();
            }
            fail(new IllegalStateException("late"));
        }

        static int method() {
            return 1;
        }

        int instanceMethod() {
            return 2;
        }
    }

    static int read() {
        return Leaky.value;
    }

    static int call() {
        return Leaky.method();
    }

    static Leaky allocate() {
        return new Leaky();
    }

    public static void main(String[] args) {
        for (int attempt = 0; attempt < 2; attempt++) {
            Show.value("field", () -> Broken.value);
            Show.thrown("method", () -> Broken.call());
            Show.thrown("subclass", () -> new Heir());
            Show.value("error", () -> WithError.value);
            Show.thrown("interface", () -> new Implementor());
            Show.value("forName", () -> Class.forName("FailedInitialization$Broken"));
            Show.value("leaky read", () -> read());
            Show.value("leaky call", () -> call());
            Show.thrown("leaky new", () -> allocate());
            Show.value("leaked instance", () -> leaked.instanceMethod());
        }
    }
}
