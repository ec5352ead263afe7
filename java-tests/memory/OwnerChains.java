// trace: no
// stress: 100000
import java.lang.invoke.MethodHandles;

/** A class that only the statics of another keep alive survives, however long the chain. Quadratic marking times out. */
public class OwnerChains {
    static final int LENGTH = 50_000;

    public static class Node {
        public static Class<?> next;
    }

    interface Definer {
        Class<?> define(byte[] file) throws Exception;
    }

    static void check(String kind, Definer definer) throws Exception {
        byte[] file = BytesLoader.bytesOf("OwnerChains$Node");
        Class<?> head = definer.define(file);
        for (int i = 1; i < LENGTH; i++) {
            Class<?> node = definer.define(file);
            node.getField("next").set(null, head);
            head = node;
        }
        for (int i = 0; i < 5; i++) {
            System.gc();
        }
        int length = 0;
        for (; head != null; head = (Class<?>) head.getField("next").get(null)) {
            length++;
        }
        System.out.println(kind + ": " + length);
    }

    public static void main(String[] args) throws Exception {
        check("loaders", file -> new BytesLoader("link").define("OwnerChains$Node", file));
        check("hidden classes", file -> MethodHandles.lookup().defineHiddenClass(file, false).lookupClass());
    }
}
