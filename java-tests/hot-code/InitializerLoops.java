// threads: yes
import java.util.concurrent.CountDownLatch;

/** Code that turns hot inside a static initialiser must still make other threads wait for that to end. */
public class InitializerLoops {
    static final CountDownLatch HALFWAY = new CountDownLatch(1);

    static class Table {
        static long sum;
        static final int[] SQUARES = new int[3000];

        static {
            for (int i = 0; i < SQUARES.length; i++) {
                SQUARES[i] = square(i);
                sum = read() + SQUARES[i];
                if (i == SQUARES.length / 2) {
                    HALFWAY.countDown();
                    pause();
                }
            }
        }

        static int square(int i) {
            return i * i;
        }
    }

    static long read() {
        return Table.sum;
    }

    static void pause() {
        try {
            Thread.sleep(50);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread initializer = new Thread(() -> Table.square(1));
        initializer.start();
        HALFWAY.await();
        System.out.println(read());
        initializer.join();
    }
}
