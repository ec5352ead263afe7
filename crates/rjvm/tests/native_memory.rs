//! When the program asks a native method for more memory outside the heap than there is, it gets an error.

use testkit::{Jdk, Run};

/// Has a big array and a big string, and then takes nearly all the address space that is left.
const HUNGRY: &str = r#"
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.concurrent.Callable;

public class Hungry extends ClassLoader {
    static void show(Callable<Object> use) {
        try {
            use.call();
            System.out.println("works");
        } catch (Throwable thrown) {
            System.out.println(thrown.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) {
        int size = 40 << 20;
        byte[] bytes = new byte[size];
        int[] lengths = new int[size / 4];
        long[] ids = new long[size / 8];
        java.util.Arrays.fill(ids, 1 << 30);
        String name = "n".repeat(size);
        ByteBuffer buffer = ByteBuffer.allocateDirect(size);
        var threads = ManagementFactory.getThreadMXBean();
        var hoard = new ArrayList<ByteBuffer>();
        try {
            while (true) hoard.add(ByteBuffer.allocateDirect(8 << 20));
        } catch (OutOfMemoryError full) {
            hoard.remove(0);
        }
        Hungry loader = new Hungry();
        show(() -> loader.defineClass(null, bytes, 0, size));
        show(() -> loader.defineClass(null, buffer, null));
        show(() -> Class.forName(name));
        show(() -> loader.findLoadedClass(name));
        show(() -> Array.newInstance(int.class, lengths));
        show(() -> threads.getThreadInfo(ids));
        show(() -> new java.io.File(name).exists());
        show(() -> { Thread.currentThread().setName(name); return null; });
        java.lang.ref.Reference.reachabilityFence(hoard);
    }
}
"#;

#[test]
fn a_copy_that_there_is_no_room_for_throws() {
    let jdk = Jdk::oldest();
    let classes = jdk.compile(&[("Hungry.java", HUNGRY)], &[]);
    let line = "ulimit -v 900000 && exec \"$0\" -Xmx300m -XX:MaxDirectMemorySize=2g Hungry";
    let mut shell = jdk.command("sh");
    shell.current_dir(classes.path()).args(["-c", line]).arg(testkit::vm_under_test(env!("CARGO_BIN_EXE_rjvm")));
    let expected = "OutOfMemoryError OutOfMemoryError ClassNotFoundException works IllegalArgumentException \
        OutOfMemoryError OutOfMemoryError works";
    assert_eq!(shell.run_ok().stdout.lines().collect::<Vec<_>>().join(" "), expected);
}
