// jdk: 21
// options: -Djdk.virtualThreadScheduler.parallelism=2
// trace: no

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Virtual threads block on monitors, queues, class initialisation and sockets. */
public class VirtualBlocking {
    static int counter;

    static class Sleepy {
        static final int VALUE;

        static {
            LockSupport.parkNanos(2_000_000);
            VALUE = 1;
        }
    }

    public static void main(String[] args) throws Exception {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        int[] locked = new int[1];
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 40; i++) {
                executor.execute(Threads.fatal(() -> {
                    synchronized (monitor) {
                        int seen = counter;
                        Thread.sleep(1);
                        counter = seen + (Thread.holdsLock(monitor) ? Sleepy.VALUE : 0);
                    }
                    lock.lock();
                    int seen = locked[0];
                    Thread.yield();
                    locked[0] = seen + 1;
                    lock.unlock();
                }));
            }
        }
        Show.line("exclusion", counter, locked);

        Thread waiter = Thread.startVirtualThread(Threads.fatal(() -> {
            synchronized (monitor) {
                while (counter != 0) {
                    monitor.wait();
                }
            }
        }));
        Threads.untilState(waiter, Thread.State.WAITING);
        synchronized (monitor) {
            counter = 0;
            monitor.notifyAll();
        }
        waiter.join();

        SynchronousQueue<Integer> first = new SynchronousQueue<>();
        SynchronousQueue<Integer> last = first;
        for (int i = 0; i < 200; i++) {
            SynchronousQueue<Integer> from = last;
            SynchronousQueue<Integer> to = last = new SynchronousQueue<>();
            Thread.startVirtualThread(Threads.fatal(() -> to.put(from.take() + 1)));
        }
        first.put(0);
        Show.line("chain", last.take());

        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread reader = Thread.startVirtualThread(Threads.fatal(() -> {
                try (Socket accepted = server.accept()) {
                    Show.line("socket", accepted.getInputStream().read());
                }
            }));
            Threads.untilState(reader, Thread.State.WAITING);
            try (Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
                client.getOutputStream().write(42);
                reader.join();
            }
        }
    }
}
