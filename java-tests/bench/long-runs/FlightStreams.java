import static java.util.stream.Collectors.averagingInt;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.summingLong;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Streams: reports on a timetable, with grouping, boxing, sorting and nested pipelines. */
public class FlightStreams {
    static final int ROUNDS = 56;

    enum Airline { NORTH, SOUTH, EAST, WEST, CENTRAL }

    record Route(String from, String to) {}

    record Flight(Airline airline, Route route, int departure, int minutes, int delay, List<Integer> fares) {
        int arrival() {
            return departure + minutes + delay;
        }
    }

    static Flight randomFlight(Random random, List<String> airports) {
        Route route = new Route(airports.get(random.nextInt(airports.size())), airports.get(random.nextInt(airports.size())));
        List<Integer> fares = IntStream.range(0, 1 + random.nextInt(5)).mapToObj(i -> 50 + random.nextInt(900)).toList();
        Airline airline = Airline.values()[random.nextInt(Airline.values().length)];
        return new Flight(airline, route, random.nextInt(1440), 40 + random.nextInt(600), random.nextInt(90) - 10, fares);
    }

    static String report(List<Flight> flights, int threshold) {
        Map<Airline, Double> delays = flights.stream()
            .filter(flight -> flight.delay > threshold)
            .collect(groupingBy(Flight::airline, TreeMap::new, averagingInt(Flight::delay)));
        String busiest = flights.stream()
            .collect(groupingBy(Flight::route, counting()))
            .entrySet().stream()
            .sorted(Map.Entry.<Route, Long>comparingByValue().reversed()
                .thenComparing(entry -> entry.getKey().from)
                .thenComparing(entry -> entry.getKey().to))
            .limit(3)
            .map(entry -> entry.getKey().from + "-" + entry.getKey().to)
            .collect(joining(","));
        Map<Boolean, Long> revenue = flights.stream()
            .flatMap(flight -> flight.fares.stream())
            .map(fare -> fare + threshold)
            .collect(partitioningBy(fare -> fare > 500, summingLong(Integer::longValue)));
        Map<String, List<Flight>> departures = flights.stream().collect(groupingBy(flight -> flight.route.from));
        long connections = flights.stream()
            .limit(400)
            .mapToLong(first -> departures.get(first.route.to).stream()
                .filter(second -> second.departure > first.arrival() + threshold)
                .count())
            .sum();
        int slowest = flights.stream().max(Comparator.comparingInt(Flight::arrival)).map(Flight::minutes).orElse(0);
        long hours = flights.stream().mapToInt(Flight::departure).map(minute -> minute / 60).distinct().count();
        return delays + busiest + revenue + connections + slowest + hours;
    }

    public static void main(String[] args) {
        Random random = new Random(6);
        List<String> airports = IntStream.range(0, 50).mapToObj(number -> "AP" + number).toList();
        List<Flight> flights = IntStream.range(0, 30_000).mapToObj(i -> randomFlight(random, airports)).toList();
        System.out.println(IntStream.range(0, ROUNDS).mapToObj(round -> report(flights, round)).toList().hashCode());
    }
}
