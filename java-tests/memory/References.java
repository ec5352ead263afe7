// options: -Xmx32m
// threads: yes

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;

/** Soft, weak and phantom references, their queues, WeakHashMap and Cleaner. */
public class References {
    static class Tagged extends WeakReference<Object> {
        final int[] tag = {7};

        Tagged(Object referent, ReferenceQueue<Object> queue) {
            super(referent, queue);
        }
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object strong = new int[] {1};
        WeakReference<Object> kept = new WeakReference<>(strong, queue);
        Tagged weak = new Tagged(new Object(), queue);
        SoftReference<Object> soft = new SoftReference<>(new int[] {2});
        WeakReference<Object> behindSoft = new WeakReference<>(soft.get());
        System.gc();
        Show.line("weak", kept.get() == strong, weak.get(), queue.remove() == weak, weak.tag, queue.poll());
        Show.line("soft", soft.get(), behindSoft.get());

        PhantomReference<Object> phantom = new PhantomReference<>(strong, queue);
        Show.line("phantom", phantom.get(), phantom.refersTo(strong), phantom.refersTo(null));
        kept.clear();
        strong = null;
        System.gc();
        Show.line("phantom", queue.remove() == phantom, phantom.refersTo(null), queue.remove(5));
        Show.line("by hand", kept.enqueue(), kept.enqueue(), queue.poll() == kept);

        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            cache.add(new SoftReference<>(new byte[1 << 20]));
        }
        Show.line("soft references give way", cache.stream().anyMatch(entry -> entry.get() == null));

        Map<Object, String> map = new WeakHashMap<>();
        map.put("literal", "stays");
        map.put(new Object(), "goes");
        map.put(new StringBuilder("interned ").append(args.length).toString().intern(), "goes too");
        Show.line("WeakHashMap", Threads.collectUntil(() -> map.size() == 1), map);

        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner cleaner = Cleaner.create();
        cleaner.register(new Object(), cleaned::countDown);
        Show.line("Cleaner", Threads.collectUntil(() -> cleaned.getCount() == 0));
        Reference.reachabilityFence(cleaner);
    }
}
