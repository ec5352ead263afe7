import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Dijkstra's algorithm with a priority queue, on a graph of objects. */
public class ShortestPaths {
    static final int SIZE = 50;

    record Edge(Town to, int length) {}

    record Visit(Town town, long distance) implements Comparable<Visit> {
        @Override
        public int compareTo(Visit other) {
            return Long.compare(distance, other.distance);
        }
    }

    static class Town {
        final List<Edge> roads = new ArrayList<>();
    }

    static long farthest(Town start) {
        Set<Town> settled = new HashSet<>();
        PriorityQueue<Visit> queue = new PriorityQueue<>(List.of(new Visit(start, 0)));
        long farthest = 0;
        while (!queue.isEmpty()) {
            Visit visit = queue.poll();
            if (settled.add(visit.town())) {
                farthest = visit.distance();
                for (Edge road : visit.town().roads) {
                    queue.add(new Visit(road.to(), farthest + road.length()));
                }
            }
        }
        return farthest;
    }

    public static void main(String[] args) {
        Random random = new Random(2);
        List<Town> towns = Stream.generate(Town::new).limit(3000).toList();
        for (Town town : towns) {
            for (int i = 0; i < 4; i++) {
                town.roads.add(new Edge(towns.get(random.nextInt(towns.size())), 1 + random.nextInt(100)));
            }
        }
        for (int i = 0; i < SIZE; i++) {
            System.out.println(farthest(towns.get(i)));
        }
    }
}
