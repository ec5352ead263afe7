// stress: 9973
// trace: no
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;
import javax.management.openmbean.CompositeData;

/** What monitoring libraries ask for: {@code com.sun.management}, notifications, and every attribute there is. */
public class ExtendedBeans {
    static Object kept;

    static void readEveryAttribute() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException refused) {
                    if (!attribute.getName().contains("Threshold")) {
                        Show.line("refused", name, attribute.getName(), refused);
                    }
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1000; i++) {
            kept = new byte[10_000];
        }
        Show.line("megabytes allocated", (threads.getCurrentThreadAllocatedBytes() - before) / 1_000_000);
        long id = threads.getAllThreadIds()[0];
        Show.line("time", threads.getCurrentThreadCpuTime() > 0, threads.getThreadCpuTime(id) > 0,
                threads.getThreadUserTime(id) >= 0, threads.getThreadCpuTime(1L << 40),
                threads.getThreadInfo(1L << 40));
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        threads.setThreadContentionMonitoringEnabled(true);
        Thread.sleep(5);
        synchronized (lock) {
            ThreadInfo info = threads.getThreadInfo(new long[] {id}, true, true)[0];
            Show.line("locks", info.getThreadName(), info.getLockedMonitors()[0].getLockedStackFrame().getMethodName(),
                    info.getLockedSynchronizers().length, info.getWaitedCount() > 0, info.getWaitedTime() > 2);
        }
        Show.line("shallow", threads.getThreadInfo(id, 2).getStackTrace().length,
                threads.getThreadInfo(id).getStackTrace().length);

        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        // The kernel counts in ticks, and a quick VM gets here within the first.
        for (int turns = 0; turns < 10_000_000 && system.getProcessCpuTime() == 0; turns++) {
            Thread.onSpinWait();
        }
        Show.line("system", system.getTotalMemorySize() > 0, system.getProcessCpuTime() > 0,
                system.getOpenFileDescriptorCount() > 2, system.getProcessCpuLoad() <= 1);
        var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        Show.line("option", diagnostics.getVMOption("ObjectAlignmentInBytes").getValue());
        Show.thrown("no such option", () -> diagnostics.getVMOption("Absent"));

        var notices = new LinkedBlockingQueue<Object>();
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener(
                    (notice, unused) -> notices.add(notice.getUserData()), null, null);
        }
        System.gc();
        GarbageCollectionNotificationInfo notice;
        do {
            notice = GarbageCollectionNotificationInfo.from((CompositeData) notices.take());
        } while (!notice.getGcAction().equals("end of major GC"));
        Show.line("notified", notice.getGcInfo().getId() > 0, notice.getGcInfo().getDuration() >= 0,
                notice.getGcInfo().getMemoryUsageAfterGc().size() == ManagementFactory.getMemoryPoolMXBeans().size());
        readEveryAttribute();
    }
}
