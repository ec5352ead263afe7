// options: -Djava.library.path={classes}
/** C code that flushes tiny numbers to zero, as `-ffast-math` has it do, does not change Java's arithmetic. */
@SuppressWarnings("restricted")
public class ForeignArithmetic {
    static volatile double tiny = Double.MIN_NORMAL;

    static class Initialized {
        static final double HALF = tiny / 2;
    }

    /** Calls `show` and initialises the class while it flushes. Returns whether it still does so afterwards. */
    static native boolean callBack();

    static void show() {
        System.out.println(tiny / 2);
    }

    static void showOnNewThread() throws InterruptedException {
        Thread thread = new Thread(ForeignArithmetic::show);
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        // Only from JDK 22 on does HotSpot undo what loading a library does.
        if (Runtime.version().feature() >= 22 || System.getProperty("java.vm.name").equals("rjvm")) {
            System.loadLibrary("flushing");
        }
        show();
        showOnNewThread();
        System.loadLibrary("calling");
        System.out.println(callBack() + " " + Initialized.HALF);
    }
}
