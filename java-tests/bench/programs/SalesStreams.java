import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Streams, collectors and lambdas. */
public class SalesStreams {
    static final int SIZE = 60;

    enum Region { NORTH, SOUTH, EAST, WEST }

    record Sale(Region region, String product, int units, double price, List<String> tags) {
        double revenue() {
            return units * price;
        }
    }

    public static void main(String[] args) {
        Random random = new Random(4);
        List<Sale> sales = IntStream.range(0, 5000)
                .mapToObj(i -> new Sale(Region.values()[i % 4], "p" + random.nextInt(200), 1 + i % 9,
                random.nextInt(400) / 4.0, List.of("t" + i % 5, "u" + i % 11)))
                .toList();
        for (int round = 0; round < SIZE; round++) {
            int least = round % 5;
            Map<Region, Double> revenue = sales.stream().filter(sale -> sale.units() > least)
                    .collect(Collectors.groupingBy(Sale::region, TreeMap::new,
                    Collectors.summingDouble(Sale::revenue)));
            List<String> best = sales.stream().collect(Collectors.toMap(Sale::product, Sale::units, Integer::sum))
                    .entrySet().stream()
                    .sorted(Map.Entry.<String, Integer>comparingByValue().reversed()).limit(3).map(Map.Entry::getKey)
                    .toList();
            long tags = sales.stream().flatMap(sale -> sale.tags().stream()).distinct().count();
            int squares = sales.stream().mapToInt(Sale::units).map(units -> units * units).reduce(0, Integer::sum);
            System.out.println(revenue + " " + best + " " + tags + " " + squares);
        }
    }
}
