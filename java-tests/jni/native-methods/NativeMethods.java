// options: -Djava.library.path={classes} -Xss512k
// threads: yes

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;

/** Linking and calling native methods: names, arguments, results, callbacks, attached threads and overflow. */
@SuppressWarnings("restricted")
public class NativeMethods {
    static class In_ner {
        static native int caf\u00e9();
    }

    static class Fatal {
        public static void main(String[] args) {
            System.load(args[0]);
            fatal();
        }
    }

    static native int overloaded(int value);
    static native int overloaded(String[] texts, long value);
    static native double many(boolean z, byte b, char c, short s, int i, long j, Object o, float f1, double d2,
            float f3, double d4,
            float f5, double d6, float f7, double d8, float f9, double d10, byte last);
    static native byte narrowByte(int value);
    static native char narrowChar(int value);
    static native boolean truth(int value);
    static native float half(float value);
    synchronized native Object callBack(Supplier<Object> supplier);
    static native int registered();
    static native void unregister();
    static native void missing(int[] values);
    static native int recurse(int depth);
    static native int onNewThread(Runnable task, boolean daemon);
    static native void fatal();

    static int again(int depth) {
        return depth == 0 ? 0 : recurse(depth - 1) + 1;
    }

    public static void main(String[] args) throws Throwable {
        Show.thrown("before loading", () -> overloaded(1));
        Show.thrownClass("no such library", () -> System.loadLibrary("absent"));
        System.loadLibrary("methods");
        System.loadLibrary("methods");
        Show.line("names", overloaded(1), overloaded(new String[3], 4), In_ner.caf\u00e9(), registered());
        Show.line("arguments", many(true, (byte) -1, '\uffff', (short) -2, 3, 1L << 33, args, 1, 2, 3, 4, 5, 6, 7, 8, 9,
                10, (byte) -11));
        Show.line("results", narrowByte(0x180), (int) narrowChar(-1), truth(2), truth(2) == truth(1), truth(0x100),
                half(3));
        Show.line("indirectly", NativeMethods.class.getDeclaredMethod("half", float.class).invoke(null, 5),
                MethodHandles.lookup().findStatic(NativeMethods.class, "half",
                MethodType.methodType(float.class, float.class)).invoke(7));
        NativeMethods receiver = new NativeMethods();
        Show.line("synchronized", receiver.callBack(() -> Thread.holdsLock(receiver)));
        Show.trace(Show.caught(() -> receiver.callBack(() -> args[0])));
        Show.line("released", Thread.holdsLock(receiver));
        Show.thrown("missing", () -> missing(null));
        for (int round = 0; round < 2; round++) {
            Show.line("recursion", recurse(20), Show.caught(() -> recurse(Integer.MAX_VALUE)));
        }
        for (boolean daemon : new boolean[] {false, true}) {
            Thread[] seen = new Thread[1];
            int steps = onNewThread(() -> {
                seen[0] = Thread.currentThread();
                System.gc();
                Show.line("attached", seen[0].getName(), seen[0].isDaemon(), seen[0].getThreadGroup().getName(),
                        new Throwable().getStackTrace().length);
            }, daemon);
            Show.line("detached", steps, seen[0].isAlive());
        }
        long sum = 0;
        for (int i = 0; i < 3000; i++) {
            sum += overloaded(i) + narrowByte(i);
        }
        unregister();
        Show.line("hot, then unregistered", sum, Show.caught(() -> registered()), overloaded(1));
        ProcessBuilder fatal = ChildVm.of(Fatal.class, System.getProperty("java.library.path") + "/libmethods.so");
        fatal.command().addAll(0, List.of("sh", "-c", "ulimit -c 0; exec \"$@\"", "sh"));
        Process child = fatal.redirectErrorStream(true).start();
        Show.line("FatalError", new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .contains("giving up"), child.waitFor());
    }
}
