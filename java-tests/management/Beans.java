// options: -Xmx64m -Dmarker=1
// stress: 4999

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.lang.management.OperatingSystemMXBean;
import java.lang.management.RuntimeMXBean;
import java.util.List;

/** The runtime, memory, collector, class-loading and system beans. */
public class Beans {
    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        Show.line("runtime", runtime.getInputArguments().containsAll(List.of("-Xmx64m", "-Dmarker=1")),
                runtime.getPid() == ProcessHandle.current().pid(), runtime.getUptime() >= 0,
                Math.abs(runtime.getStartTime()
                + runtime.getUptime() - System.currentTimeMillis()) < 10_000, runtime.getSpecVersion());
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        MemoryUsage heap = memory.getHeapMemoryUsage();
        Show.line("memory", heap.getCommitted() > 0, heap.getMax() > 50 << 20, heap.getMax() <= 64 << 20,
                memory.getNonHeapMemoryUsage().getUsed() >= 0, ManagementFactory.getMemoryPoolMXBeans().stream()
                .anyMatch(pool -> pool.getType() == MemoryType.HEAP
                && pool.getUsage().getCommitted() > 0));
        long before = collections();
        memory.gc();
        Show.line("collectors", collections() > before, ManagementFactory.getGarbageCollectorMXBeans().get(0)
                .getCollectionTime() >= 0);
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        new Object() {};
        Show.line("classes", loaded > 100, classes.getTotalLoadedClassCount() > loaded);
        OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
        Show.line("system", system.getName(), system.getAvailableProcessors() == Runtime.getRuntime()
                .availableProcessors());
        Show.line("buffers", ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .map(BufferPoolMXBean::getName).toList());
        Show.line("server", ManagementFactory.getPlatformMBeanServer().getAttribute(runtime.getObjectName(),
                "SpecName"));
    }
}
