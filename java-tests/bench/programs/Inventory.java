import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;

/** Collections and boxing: orders against a warehouse's stock. */
public class Inventory {
    static final int SIZE = 600_000;

    private final Map<Integer, Integer> stock = new HashMap<>();
    private final TreeMap<Long, List<Integer>> backorders = new TreeMap<>();
    private final Deque<Integer> recent = new ArrayDeque<>();

    void order(long time, int product, int count) {
        int available = stock.getOrDefault(product, 0);
        if (available >= count) {
            stock.put(product, available - count);
        } else {
            backorders.computeIfAbsent(time + product % 100, due -> new ArrayList<>()).add(product);
        }
        recent.addLast(product);
        if (recent.size() > 50) {
            recent.removeFirst();
        }
    }

    void deliver(long time) {
        while (!backorders.isEmpty() && backorders.firstKey() <= time) {
            for (Integer product : backorders.pollFirstEntry().getValue()) {
                stock.merge(product, 12, Integer::sum);
            }
        }
    }

    public static void main(String[] args) {
        Inventory inventory = new Inventory();
        Random random = new Random(1);
        for (int time = 0; time < SIZE; time++) {
            inventory.order(time, random.nextInt(5000), 1 + random.nextInt(9));
            inventory.deliver(time);
        }
        System.out.println(inventory.stock.hashCode() + " " + new TreeSet<>(inventory.recent));
    }
}
