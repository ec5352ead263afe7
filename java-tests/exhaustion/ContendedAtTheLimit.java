// options: -Xint -Xss256k
// trace: no

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** A lock's loops go on turning in the part of the stack that is reserved for them. */
public class ContendedAtTheLimit {
    static final ReentrantLock LOCK = new ReentrantLock();

    static boolean tryLock() throws InterruptedException {
        return LOCK.tryLock(1, TimeUnit.MILLISECONDS);
    }

    static boolean descend() throws InterruptedException {
        try {
            return descend();
        } catch (StackOverflowError e) {
            return tryLock();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread owner = new Thread(LOCK::lock);
        owner.start();
        owner.join();
        Show.line("locked with room to spare", tryLock());
        Show.line("locked at the limit", descend());
    }
}
