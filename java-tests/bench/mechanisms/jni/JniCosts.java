// options: -Djava.library.path={classes} --enable-native-access=ALL-UNNAMED

/** Calls into C, and from C back into the VM. */
@SuppressWarnings("restricted")
public class JniCosts {
    static native int increment(int x);
    static native int first(int[] values);
    static native int callBack(int times);

    static int called(int x) {
        return x + 1;
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("costs");
        int[] values = {1};
        Rows rows = new Rows();
        rows.add("jni-call", 8_000_000, n -> { int x = 0; for (int i = 0; i < n; i++) x = increment(x); return x; });
        rows.add("jni-array", 4_000_000, n -> { int x = 0; for (int i = 0; i < n; i++) x += first(values); return x; });
        rows.add("jni-callback", 1_000_000, JniCosts::callBack);
        rows.run(args);
    }
}
