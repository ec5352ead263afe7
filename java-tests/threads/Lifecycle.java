/** Thread states, names, groups, daemons and uncaught exceptions. */
public class Lifecycle {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Show.line("main", main.getName(), main.getPriority(), main.isDaemon(), main.getState(), main.getThreadGroup()
                .getName(),
                main.getThreadGroup().getParent().getName(),
                main.getContextClassLoader() == ClassLoader.getSystemClassLoader());
        Object lock = new Object();
        InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
        inherited.set("from main");
        Thread thread = new Thread(Threads.fatal(() -> {
            synchronized (lock) {
                lock.wait();
            }
            Show.thrown(inherited.get(), () -> Thread.sleep(1_000_000));
        }));
        Show.line("new", thread.getName(), thread.getState(), thread.isAlive(), thread.getStackTrace().length);
        synchronized (lock) {
            thread.start();
            Threads.untilState(thread, Thread.State.BLOCKED);
        }
        Threads.untilState(thread, Thread.State.WAITING);
        Show.line("waiting", thread.isAlive(), Thread.getAllStackTraces().containsKey(thread),
                thread.getStackTrace()[0].getMethodName());
        Show.thrownClass("started twice", thread::start);
        Show.thrownClass("daemon too late", () -> thread.setDaemon(true));
        thread.setName("renamed");
        thread.setPriority(3);
        synchronized (lock) {
            lock.notify();
            Show.line("notified", thread.getState());
        }
        Threads.untilState(thread, Thread.State.TIMED_WAITING);
        thread.join(1);
        thread.interrupt();
        thread.join();
        Show.line("ended", thread.getName(), thread.getPriority(), thread.getState(), thread.isAlive(),
                thread.getThreadGroup());

        Thread failing = new Thread(new ThreadGroup("group"), () -> main.getStackTrace()[-1].hashCode(), "failing");
        failing.setUncaughtExceptionHandler((t, e) -> Show.line("uncaught", t.getName(), t.getThreadGroup().getName(),
                e.getClass()));
        failing.start();
        failing.join();
        Thread daemon = new Thread(() -> {
            while (true) {
                Thread.onSpinWait();
            }
        });
        daemon.setDaemon(true);
        daemon.start();
    }
}
