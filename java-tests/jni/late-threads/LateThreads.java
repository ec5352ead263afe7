// options: -Djava.library.path={classes}
/** C code calls Java from a pthread key's destructor and detaches there, and tries to attach as the process ends. */
@SuppressWarnings("restricted")
public class LateThreads {
    static int calls;

    static class Early {}

    static class Late {}

    static native void runThread();

    static native void attachAtExit();

    static void work() {
        calls += new Early().toString().isEmpty() ? 0 : 1;
    }

    static void finish() {
        calls += new Late().toString().isEmpty() ? 0 : 100;
    }

    public static void main(String[] args) {
        System.loadLibrary("late");
        for (int turn = 0; turn < 50; turn++) runThread();
        System.out.println(calls);
        attachAtExit();
    }
}
