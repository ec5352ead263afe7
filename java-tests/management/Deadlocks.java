// threads: yes

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The thread bean reports locks, their owners, and deadlocks on monitors and on synchronisers. */
public class Deadlocks {
    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();

    static void daemon(String name, Show.Action action) {
        Thread thread = new Thread(Threads.fatal(action), name);
        thread.setDaemon(true);
        thread.start();
    }

    static int count(long[] ids) {
        return ids == null ? 0 : ids.length;
    }

    public static void main(String[] args) throws Exception {
        Show.line("before", BEAN.findDeadlockedThreads(), BEAN.getThreadCount() > BEAN.getDaemonThreadCount(),
                BEAN.getCurrentThreadCpuTime() > 0);
        Object[] monitors = {new Object(), new StringBuilder()};
        Lock[] locks = {new ReentrantLock(), new ReentrantLock()};
        AtomicInteger holding = new AtomicInteger();
        for (int side : new int[] {0, 1}) {
            daemon("monitor " + side, () -> {
                synchronized (monitors[side]) {
                    holding.incrementAndGet();
                    Threads.until(() -> holding.get() == 4);
                    synchronized (monitors[1 - side]) {
                        Show.line("not reached");
                    }
                }
            });
            daemon("lock " + side, () -> {
                locks[side].lock();
                holding.incrementAndGet();
                Threads.until(() -> holding.get() == 4);
                locks[1 - side].lock();
            });
        }
        Threads.until(() -> count(BEAN.findDeadlockedThreads()) == 4);
        Show.line("on monitors", count(BEAN.findMonitorDeadlockedThreads()));
        ThreadInfo[] infos = BEAN.getThreadInfo(BEAN.findDeadlockedThreads(), true, true);
        Arrays.sort(infos, Comparator.comparing(ThreadInfo::getThreadName));
        for (ThreadInfo info : infos) {
            Show.line(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(),
                    info.getLockOwnerName(), info.isDaemon(), info.getStackTrace()[0].getMethodName(),
                    info.getLockedSynchronizers().length, Arrays.stream(info.getLockedMonitors())
                    .map(monitor -> monitor.getClassName() + " at "
                    + monitor.getLockedStackDepth()).toList());
        }
        Show.line("dump", Arrays.stream(BEAN.dumpAllThreads(false, false))
                .anyMatch(info -> info.getThreadName().equals("main")), BEAN.getThreadInfo(1L << 40));
    }
}
