// jdk: 21

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

/** Frames, locals, handlers and thread-locals survive a virtual thread's unmounting. */
public class VirtualBasics {
    static long descend(int depth, double scale, Object held) throws InterruptedException {
        if (depth == 0) {
            Thread.sleep(1);
            System.gc();
            Thread.yield();
            return 0;
        }
        return (long) (depth * scale) + descend(depth - 1, scale, new int[] {depth}) + ((int[]) held)[0];
    }

    static void run(Show.Action action) throws InterruptedException {
        Thread.ofVirtual().name("virtual").start(Threads.fatal(action)).join();
    }

    public static void main(String[] args) throws Exception {
        ThreadLocal<String> local = new ThreadLocal<>();
        run(() -> {
            Thread self = Thread.currentThread();
            local.set("mine");
            Show.line("deep", descend(500, 1.5, new int[1]), local.get(), self == Thread.currentThread());
            Show.line("self", self.isVirtual(), self.isDaemon(), self.getName(), self.getThreadGroup().getName(),
                    self.getState());
            Show.trace(Show.caught(() -> {
                Thread.yield();
                throw new IllegalStateException("after a yield");
            }));
            Show.line("walk", StackWalker.getInstance().walk(frames -> frames.map(f -> f.getClassName()).toList())
                    .toString());
            Method method = VirtualBasics.class.getDeclaredMethod("descend", int.class, double.class, Object.class);
            Show.line("through reflection", method.invoke(null, 3, 1, new int[1]));
            Show.thrownClass("overflow", () -> descend(-1, 0, null));
        });

        Thread parked = Thread.ofVirtual()
                .unstarted(() -> Show.thrownClass("interrupted", () -> new CountDownLatch(1).await()));
        Show.line("unstarted", parked.getState());
        parked.start();
        Threads.untilState(parked, Thread.State.WAITING);
        System.gc();
        Show.line("parked", Arrays.stream(parked.getStackTrace()).map(StackTraceElement::getMethodName).toList());
        parked.interrupt();
        parked.join();
        Thread failing = Thread.ofVirtual().uncaughtExceptionHandler((t, e) -> Show.line("uncaught", e))
                .start(() -> args[0].length());
        failing.join();
        Show.line("ended", failing.getState(), local.get());
    }
}
