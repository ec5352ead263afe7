// threads: yes
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;

/** Every way to list or count threads agrees, and a `ThreadInfo` tells whether its thread is suspended or in C. */
public class ThreadLists {
    static void compare(int listed) {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        int[] counts = {bean.getThreadCount(), bean.getAllThreadIds().length, bean.dumpAllThreads(false, false).length};
        for (int count : counts) {
            if (count != listed) System.out.println("counted " + (count - listed) + " more than are listed");
        }
    }

    public static void main(String[] args) throws Exception {
        int listed = Thread.getAllStackTraces().size();
        compare(listed);
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        for (int turn = 0; turn < 200; turn++) {
            Thread thread = new Thread(() -> {});
            thread.start();
            thread.join();
            if (bean.getThreadCount() != listed) System.out.println("an ended thread is counted");
        }
        Pipe pipe = Pipe.open();
        Thread reader = new Thread(() -> {
            try {
                pipe.source().read(ByteBuffer.allocateDirect(1));
            } catch (java.io.IOException e) {
                throw new AssertionError(e);
            }
        }, "reader");
        reader.start();
        ThreadInfo info;
        do {
            Thread.sleep(1);
            info = java.util.Arrays.stream(bean.dumpAllThreads(false, false))
                    .filter(it -> it.getThreadName().equals("reader")).findAny().orElseThrow();
        } while (!info.isInNative() || !info.getStackTrace()[0].getMethodName().equals("read0"));
        System.out.println(info.getThreadState() + " " + info.isSuspended());
        if (Runtime.version().feature() == 17) {
            for (String change : new String[] {"suspend", "resume"}) {
                Thread.class.getMethod(change).invoke(reader);
                System.out.println(change + ": " + bean.getThreadInfo(info.getThreadId()).isSuspended());
            }
        }
        pipe.sink().write(ByteBuffer.allocate(1));
    }
}
