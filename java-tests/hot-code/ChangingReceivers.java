import java.util.ArrayList;
import java.util.List;

/** Call sites that see one receiver class for a long time, then others, some of them not yet loaded. */
public class ChangingReceivers {
    static final int TURNS = 3000;

    interface Valued {
        int value();

        default int next() {
            return value() + 1;
        }
    }

    static class Base implements Valued {
        int field = 1;

        @Override
        public int value() {
            return field;
        }
    }

    static class Inherits extends Base {}
    static class Overrides extends Base { @Override public int value() { return super.value() + 10; } }
    static class Constant extends Base { @Override public int value() { return 100; } }
    static class OwnDefault extends Base { @Override public int next() { return -1; } }
    static class Locked extends Base { @Override public synchronized int value() { return Thread.holdsLock(this) ? 7
            : 0; } }
    static class Throws extends Base { @Override public int value() { throw new IllegalStateException("late receiver"); } }

    static long sum(Base receiver) {
        Valued valued = receiver;
        long sum = 0;
        for (int i = 0; i < TURNS; i++) {
            sum += receiver.value() + valued.value() * 3 + valued.next() * 5;
        }
        return sum;
    }

    static class Single { int get() { return 1; } }
    static class Second extends Single { @Override int get() { return 2; } }

    static Single current = new Single();

    static void replace() throws ReflectiveOperationException {
        current = (Single) Class.forName("ChangingReceivers$Second").getDeclaredConstructor().newInstance();
    }

    /** The first override of get() is loaded while this frame is still in its hot loop. */
    static int loadsWhileRunning() throws ReflectiveOperationException {
        int sum = 0;
        for (int i = 0; i < 2 * TURNS; i++) {
            sum += current.get();
            if (i == TURNS) {
                replace();
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        List<Base> all = new ArrayList<>();
        for (String name : "Base Inherits Overrides Constant OwnDefault Locked Base".split(" ")) {
            Base receiver = (Base) Class.forName("ChangingReceivers$".concat(name)).getDeclaredConstructor()
                    .newInstance();
            all.add(receiver);
            Show.line(name, sum(receiver));
        }
        Show.trace(Show.caught(() -> sum((Base) Class.forName("ChangingReceivers$Throws").getDeclaredConstructor()
                .newInstance())));
        Show.trace(Show.caught(() -> sum(null)));
        long mixed = 0;
        for (int i = 0; i < TURNS; i++) {
            Valued valued = i % 11 == 0 ? () -> 9 : all.get(i % all.size());
            mixed = mixed * 3 + valued.next() + (valued instanceof Base base ? base.value() : 0);
        }
        Show.line("many receivers", mixed);
        Show.line("loaded in the loop", loadsWhileRunning());
    }
}
