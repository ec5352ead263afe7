/** Two threads, of which the first waits for the second. Tests refer to its line numbers. */
public class Pair {
    static volatile boolean done;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(Pair::work, "worker");
        worker.start();
        done = true;
        worker.join();
        System.out.println("joined");
    }

    static void work() {
        while (!done) {
            Thread.onSpinWait();
        }
    }
}
