import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Collections: an exchange that matches orders in sorted maps of queues, and keeps its traders' positions. */
public class OrderBook {
    static final int ORDERS = 1_900_000;

    static final class Order {
        final long id;
        final String trader;
        final boolean buys;
        final int price;
        int quantity;

        Order(long id, String trader, boolean buys, int price, int quantity) {
            this.id = id;
            this.trader = trader;
            this.buys = buys;
            this.price = price;
            this.quantity = quantity;
        }
    }

    record Trade(String buyer, String seller, int price, int quantity) {}

    private final TreeMap<Integer, Set<Order>> bids = new TreeMap<>(Comparator.reverseOrder());
    private final TreeMap<Integer, Set<Order>> asks = new TreeMap<>();
    private final Map<Long, Order> resting = new HashMap<>();

    List<Trade> submit(Order order) {
        List<Trade> trades = new ArrayList<>();
        TreeMap<Integer, Set<Order>> opposite = order.buys ? asks : bids;
        while (order.quantity > 0 && !opposite.isEmpty()) {
            Order best = opposite.firstEntry().getValue().iterator().next();
            if (order.buys ? best.price > order.price : best.price < order.price) {
                break;
            }
            int quantity = Math.min(order.quantity, best.quantity);
            Order buyer = order.buys ? order : best;
            Order seller = order.buys ? best : order;
            trades.add(new Trade(buyer.trader, seller.trader, best.price, quantity));
            order.quantity -= quantity;
            best.quantity -= quantity;
            if (best.quantity == 0) {
                cancel(best.id);
            }
        }
        if (order.quantity > 0) {
            (order.buys ? bids : asks).computeIfAbsent(order.price, price -> new LinkedHashSet<>()).add(order);
            resting.put(order.id, order);
        }
        return trades;
    }

    void cancel(long id) {
        Order order = resting.remove(id);
        if (order == null) {
            return;
        }
        Map<Integer, Set<Order>> side = order.buys ? bids : asks;
        Set<Order> level = side.get(order.price);
        level.remove(order);
        if (level.isEmpty()) {
            side.remove(order.price);
        }
    }

    public static void main(String[] args) {
        Random random = new Random(5);
        List<String> traders = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            traders.add("trader-" + i);
        }
        OrderBook book = new OrderBook();
        Map<String, Long> cash = new HashMap<>();
        Deque<Long> recent = new ArrayDeque<>();
        int middle = 10_000;
        for (long id = 0; id < ORDERS; id++) {
            middle += random.nextInt(3) - 1;
            boolean buys = random.nextBoolean();
            int price = middle + (buys ? -1 : 1) * (random.nextInt(60) - 15);
            Order order = new Order(id, traders.get(random.nextInt(traders.size())), buys, price, 1 + random.nextInt(99));
            for (Trade trade : book.submit(order)) {
                long amount = (long) trade.price * trade.quantity;
                cash.merge(trade.buyer, -amount, Long::sum);
                cash.merge(trade.seller, amount, Long::sum);
            }
            recent.addLast(id);
            if (recent.size() > 5000) {
                book.cancel(recent.removeFirst());
            }
        }
        List<Map.Entry<String, Long>> ranking = new ArrayList<>(cash.entrySet());
        ranking.sort(Map.Entry.comparingByValue());
        System.out.println(ranking.subList(0, 3) + " " + book.resting.size());
    }
}
