/** Monitors nest, and every way out of a block or method releases them. */
public class Monitors {
    synchronized long nested(int depth) {
        return depth == 0 ? Thread.holdsLock(this) ? 1L << 40 : 0 : nested(depth - 1) + 1;
    }

    synchronized void fail(int depth) {
        if (depth == 0) {
            throw new IllegalStateException("inside");
        }
        synchronized (Monitors.class) {
            fail(depth - 1);
        }
    }

    static synchronized int divide(int by) {
        return (Thread.holdsLock(Monitors.class) ? 100 : 0) / by;
    }

    public static void main(String[] args) {
        Monitors m = new Monitors();
        Show.line("nested", m.nested(0), m.nested(700), Thread.holdsLock(m));
        try {
            m.fail(5);
        } catch (IllegalStateException e) {
            Show.line("throw", e, Thread.holdsLock(m), Thread.holdsLock(Monitors.class));
        }
        try {
            Show.line("static", divide(1));
            divide(0);
        } catch (ArithmeticException e) {
            Show.line("static", e, Thread.holdsLock(Monitors.class));
        }
        int hash;
        Object lock = new int[0];
        Object same = lock;
        synchronized (lock) {
            hash = lock.hashCode();
            lock = null;
            System.gc();
            Show.line("moved while locked", Thread.holdsLock(same), hash == same.hashCode());
        }
        Show.line("released", Thread.holdsLock(same), hash == same.hashCode());
        for (int i = 0; i < 3; i++) {
            synchronized (same) {
                if (i == 0) {
                    continue;
                }
                break;
            }
        }
        try {
            same.notify();
        } catch (IllegalMonitorStateException e) {
            Show.line("notify", e);
        }
        try {
            synchronized (lock) {
                Show.line("locked null");
            }
        } catch (NullPointerException e) {
            Show.line("null", e);
        }
    }
}
