// options: -XX:MaxMetaspaceSize=24m
// stress: 20000
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/** Classes that are dropped, or whose definition fails, take no room. Those that are kept meet the limit. */
public class MetaspaceLimit {
    static final int TIMES = 40_000;

    static class Sample {
        static int first(int value) {
            return value + 1;
        }

        static int second(int value) {
            return value * 2;
        }
    }

    public static void main(String[] args) throws Exception {
        String name = "MetaspaceLimit$Sample";
        byte[] file = BytesLoader.bytesOf(name);
        for (int i = 0; i < TIMES; i++) {
            new BytesLoader("dropped").define(name, file);
        }
        System.out.println("dropped classes fit");

        List<Class<?>> kept = new ArrayList<>();
        try {
            while (kept.size() < 10 * TIMES) {
                kept.add(new BytesLoader("kept").define(name, file));
            }
        } catch (OutOfMemoryError expected) {
            kept.clear();
            System.out.println(expected.getMessage().toLowerCase().endsWith("space"));
        }
        System.out.println(new BytesLoader("after").define(name, file).getName());

        // This comes last, because HotSpot 17 and 21 leave the room that it takes with this loader.
        MethodHandles.lookup().defineClass(file);
        int refused = 0;
        for (int i = 0; i < TIMES; i++) {
            try {
                MethodHandles.lookup().defineClass(file);
            } catch (LinkageError expected) {
                refused++;
            }
        }
        System.out.println(refused);
    }
}
