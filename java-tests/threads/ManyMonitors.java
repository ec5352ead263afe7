// trace: no
import java.util.Random;

/** A thread knows which monitors it holds, however many those are and however they come and go. */
public class ManyMonitors {
    static final Object[] locks = new Object[300];
    static final int[] entries = new int[locks.length];
    static final Random random = new Random(7);
    static int budget = 60_000;
    static int wrong;

    static void wander(int depth) {
        int chosen = random.nextInt(locks.length);
        synchronized (locks[chosen]) {
            entries[chosen]++;
            while (budget-- > 0 && random.nextInt(400) > depth / 2 + 150) {
                wander(depth + 1);
                int asked = random.nextInt(locks.length);
                wrong += Thread.holdsLock(locks[asked]) == entries[asked] > 0 ? 0 : 1;
                if (budget % 5000 == 0) {
                    System.gc();
                }
            }
            entries[chosen]--;
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < locks.length; i++) {
            locks[i] = new Object();
        }
        while (budget > 0) {
            wander(0);
        }
        System.out.println("wrong answers: " + wrong);
        Threads.start("other", () -> {
            for (Object lock : locks) {
                synchronized (lock) {
                    wrong++;
                }
            }
        }).join();
        System.out.println("free afterwards: " + wrong);
    }
}
