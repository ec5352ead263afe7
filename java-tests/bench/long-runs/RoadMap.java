import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** Graph search: A*, breadth-first search and a minimum spanning tree on a grid of roads. */
public class RoadMap {
    static final int TRIPS = 84;
    static final int SIDE = 200;

    record Road(Town from, Town to, int length) {}

    static final class Town {
        final int id;
        final List<Road> roads = new ArrayList<>();

        Town(int id) {
            this.id = id;
        }

        int leastDistanceTo(Town other) {
            return 10 * (Math.abs(id / SIDE - other.id / SIDE) + Math.abs(id % SIDE - other.id % SIDE));
        }
    }

    record Visit(Town town, int travelled, int estimate) implements Comparable<Visit> {
        @Override
        public int compareTo(Visit other) {
            return Integer.compare(estimate, other.estimate);
        }
    }

    private final Town[] towns = new Town[SIDE * SIDE];
    private final List<Road> roads = new ArrayList<>();

    RoadMap(Random random) {
        Arrays.setAll(towns, Town::new);
        for (Town town : towns) {
            if (town.id % SIDE > 0 && random.nextInt(10) > 0) {
                connect(town, towns[town.id - 1], 10 + random.nextInt(30));
            }
            if (town.id >= SIDE && random.nextInt(10) > 0) {
                connect(town, towns[town.id - SIDE], 10 + random.nextInt(30));
            }
        }
    }

    private void connect(Town one, Town other, int length) {
        Road road = new Road(one, other, length);
        roads.add(road);
        one.roads.add(road);
        other.roads.add(new Road(other, one, length));
    }

    int shortestTrip(Town start, Town goal) {
        int[] best = new int[towns.length];
        Arrays.fill(best, Integer.MAX_VALUE);
        PriorityQueue<Visit> open = new PriorityQueue<>();
        open.add(new Visit(start, 0, 0));
        while (!open.isEmpty()) {
            Visit visit = open.poll();
            if (visit.town == goal) {
                return visit.travelled;
            }
            if (visit.travelled > best[visit.town.id]) {
                continue;
            }
            for (Road road : visit.town.roads) {
                int travelled = visit.travelled + road.length;
                if (travelled < best[road.to.id]) {
                    best[road.to.id] = travelled;
                    open.add(new Visit(road.to, travelled, travelled + road.to.leastDistanceTo(goal)));
                }
            }
        }
        return -1;
    }

    int farthestHops(Town start) {
        BitSet seen = new BitSet();
        Deque<Town> queue = new ArrayDeque<>(List.of(start));
        int hops = 0;
        for (; !queue.isEmpty(); hops++) {
            for (int left = queue.size(); left > 0; left--) {
                for (Road road : queue.remove().roads) {
                    if (!seen.get(road.to.id)) {
                        seen.set(road.to.id);
                        queue.add(road.to);
                    }
                }
            }
        }
        return hops;
    }

    static int root(int[] parent, int id) {
        while (parent[id] != id) {
            parent[id] = parent[parent[id]];
            id = parent[id];
        }
        return id;
    }

    long spanningLength() {
        int[] parent = new int[towns.length];
        Arrays.setAll(parent, id -> id);
        List<Road> sorted = new ArrayList<>(roads);
        sorted.sort((one, other) -> one.length - other.length);
        long length = 0;
        for (Road road : sorted) {
            int from = root(parent, road.from.id);
            int to = root(parent, road.to.id);
            if (from != to) {
                parent[from] = to;
                length += road.length;
            }
        }
        return length;
    }

    public static void main(String[] args) {
        Random random = new Random(7);
        RoadMap map = new RoadMap(random);
        long total = 0;
        for (int trip = 0; trip < TRIPS; trip++) {
            Town start = map.towns[random.nextInt(map.towns.length)];
            total += map.shortestTrip(start, map.towns[random.nextInt(map.towns.length)]) + map.farthestHops(start);
            if (trip % 20 == 0) {
                total += map.spanningLength();
            }
        }
        System.out.println(total);
    }
}
