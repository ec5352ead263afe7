import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;

/** Locks and queues: tellers take batches of transfers from a blocking queue. */
public class Bank {
    static final int SIZE = 8000;

    static class Account {
        private long balance;

        synchronized void add(long amount) {
            balance += amount;
        }
    }

    record Transfer(int from, int to, long amount) {}

    public static void main(String[] args) throws Exception {
        List<Account> accounts = Stream.generate(Account::new).limit(100).toList();
        BlockingQueue<List<Transfer>> queue = new ArrayBlockingQueue<>(16);
        Map<Integer, LongAdder> volumes = new ConcurrentHashMap<>();
        Queue<Transfer> audit = new ConcurrentLinkedQueue<>();
        ReadWriteLock closing = new ReentrantReadWriteLock();
        Callable<Void> teller = () -> {
            for (List<Transfer> batch = queue.take(); !batch.isEmpty(); batch = queue.take()) {
                for (Transfer transfer : batch) {
                    closing.readLock().lock();
                    try {
                        accounts.get(transfer.from()).add(-transfer.amount());
                        accounts.get(transfer.to()).add(transfer.amount());
                    } finally {
                        closing.readLock().unlock();
                    }
                    volumes.computeIfAbsent(transfer.from(), from -> new LongAdder()).add(transfer.amount());
                    if (transfer.amount() > 950) {
                        audit.add(transfer);
                    }
                }
            }
            return null;
        };
        try (ExecutorService pool = Executors.newFixedThreadPool(2)) {
            pool.submit(teller);
            pool.submit(teller);
            Random random = new Random(8);
            for (int i = 0; i < SIZE; i++) {
                queue.put(Stream.generate(() -> new Transfer(random.nextInt(100), random.nextInt(100),
                        random.nextInt(1000))).limit(100).toList());
            }
            queue.put(List.of());
            queue.put(List.of());
        }
        System.out.println(accounts.get(0).balance + " " + volumes.get(0) + " " + audit.size());
    }
}
