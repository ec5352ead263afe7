// trace: no

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.LongStream;

/** Executors, futures, fork/join, queues and synchronisers. */
public class ConcurrentLibrary {
    @SuppressWarnings("serial")
    static class Fibonacci extends RecursiveTask<Integer> {
        final int n;

        Fibonacci(int n) {
            this.n = n;
        }

        @Override
        protected Integer compute() {
            if (n < 2) {
                return n;
            }
            ForkJoinTask<Integer> left = new Fibonacci(n - 1).fork();
            return new Fibonacci(n - 2).compute() + left.join();
        }
    }

    public static void main(String[] args) throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(3);
        Show.line("scheduled", pool.schedule(() -> "later", 5, TimeUnit.MILLISECONDS).get());
        Show.value("failed", () -> pool.submit(() -> 1 / args.length).get());
        Show.value("timeout", () -> new CompletableFuture<>().get(2, TimeUnit.MILLISECONDS));
        Show.line("composed", CompletableFuture.supplyAsync(() -> 6, pool)
                .thenCombineAsync(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).join());
        pool.shutdown();
        Show.line("terminated", pool.awaitTermination(1, TimeUnit.MINUTES));
        Show.line("fork/join", new ForkJoinPool(3).invoke(new Fibonacci(15)), LongStream.range(0, 5000).parallel()
                .map(n -> n * n).sum());

        for (BlockingQueue<Integer> queue : List.<BlockingQueue<Integer>>of(new ArrayBlockingQueue<>(2),
                new SynchronousQueue<>(), new LinkedTransferQueue<>())) {
            AtomicInteger sum = new AtomicInteger();
            Threads.race(4, index -> {
                for (int i = 0; i < 100; i++) {
                    if (index % 2 == 0) {
                        queue.put(i);
                    } else {
                        sum.addAndGet(queue.take());
                    }
                }
            });
            Show.line(queue.getClass().getSimpleName(), sum);
        }

        Map<Integer, Integer> map = new ConcurrentHashMap<>();
        ConcurrentSkipListSet<Integer> sorted = new ConcurrentSkipListSet<>();
        AtomicInteger trips = new AtomicInteger();
        CyclicBarrier barrier = new CyclicBarrier(4, trips::incrementAndGet);
        Phaser phaser = new Phaser(4);
        Semaphore permit = new Semaphore(1, true);
        List<Lock> writeLocks = List.of(new StampedLock().asWriteLock(), new ReentrantReadWriteLock().writeLock());
        int[] guarded = new int[3];
        Threads.race(4, index -> {
            for (int i = 0; i < 200; i++) {
                map.merge(i, index, Integer::sum);
                sorted.add(i * 4 + index);
                permit.acquire();
                guarded[2]++;
                permit.release();
                writeLocks.get(i & 1).lock();
                guarded[i & 1]++;
                writeLocks.get(i & 1).unlock();
                if (i % 50 == 0) {
                    barrier.await();
                    phaser.arriveAndAwaitAdvance();
                }
            }
        });
        Show.line("shared", map.size(), Set.copyOf(map.values()), sorted.size(), sorted.last(), trips,
                phaser.getPhase(), guarded);
        Exchanger<Integer> exchanger = new Exchanger<>();
        Threads.race(2, index -> guarded[index] = exchanger.exchange(index));
        Show.line("exchanged", guarded);
    }
}
