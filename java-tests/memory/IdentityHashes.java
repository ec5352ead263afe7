import java.util.Arrays;

/** Identity hashes are well spread, and survive moves and locking. */
public class IdentityHashes {
    public static void main(String[] args) {
        Object[] objects = new Object[3000];
        int[] hashes = new int[objects.length];
        for (int i = 0; i < objects.length; i++) {
            objects[i] = i % 3 == 0 ? new Object() : i % 3 == 1 ? new byte[i % 17] : new long[] {i};
        }
        for (int pass = 0; pass < 3; pass++) {
            int changed = 0;
            for (int i = 0; i < objects.length / 3 * (pass + 1); i++) {
                synchronized (objects[i / 2 * 2]) {
                    int hash = System.identityHashCode(objects[i]);
                    changed += hashes[i] != 0 && hashes[i] != hash ? 1 : 0;
                    hashes[i] = hash;
                }
            }
            System.gc();
            Show.line("changed", changed, objects[2999], objects[4]);
        }
        Show.line("spread", Arrays.stream(hashes).distinct().count() > 2950, Arrays.stream(hashes).map(h -> h & 63)
                .distinct().count());
    }
}
