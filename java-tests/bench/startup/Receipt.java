import java.util.List;

/** A record, lambdas, a stream, concatenation and printf. */
public class Receipt {
    record Item(String name, int count, double price) {}

    public static void main(String[] args) {
        List<Item> items = List.of(new Item("tea", 2, 3.5), new Item("bread", 1, 2.25), new Item("figs", 6, 0.4));
        items.stream().filter(item -> item.count() > 1).forEach(item -> System.out.println("several of " + item));
        System.out.printf("%-8s%6.2f%n", "total", items.stream().mapToDouble(item -> item.count() * item.price())
                .sum());
    }
}
