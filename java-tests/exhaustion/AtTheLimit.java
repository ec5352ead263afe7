// options: -Xint -Xmx16m -Xss256k
// stress: 19997
// trace: no

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/** An overflow leaves no lock half taken, and is still an overflow when the heap is full of garbage. */
public class AtTheLimit {
    static final ReentrantLock LOCK = new ReentrantLock();
    static int broken;

    static void descend() {
        try {
            descend();
        } catch (StackOverflowError e) {
            LOCK.lock();
            LOCK.unlock();
        }
    }

    static void recurse() {
        recurse();
    }

    /** Starts from another depth each time, so that the limit falls on another call. */
    static void descendFrom(int depth, long a, long b) {
        if (depth > 0) {
            descendFrom(depth - 1, a, b);
        } else {
            descend();
        }
    }

    public static void main(String[] args) {
        LOCK.lock();
        LOCK.unlock();
        for (int depth = 0; depth < 40; depth++) {
            descendFrom(depth, 0, 0);
            // An overflow on the way into unlock() leaves it properly held.
            while (LOCK.isHeldByCurrentThread()) {
                LOCK.unlock();
            }
            broken += LOCK.isLocked() ? 1 : 0;
        }
        Show.line("locks without an owner", broken);

        Show.Action recurse = AtTheLimit::recurse;
        for (int round = 0; round < 3; round++) {
            try {
                List<byte[]> kept = new ArrayList<>();
                while (kept.add(new byte[10_000])) {
                    continue;
                }
            } catch (OutOfMemoryError e) {
                Show.thrownClass("after the heap was full", recurse);
            }
        }
    }
}
