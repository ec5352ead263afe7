import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Long-lived allocation: a large cache whose old entries keep gaining young data. */
public class SessionCache {
    static final int SIZE = 800_000;
    static final int CAPACITY = 150_000;

    static class Session {
        final byte[] token = new byte[96];
        final List<long[]> events = new ArrayList<>();
    }

    public static void main(String[] args) {
        Map<Long, Session> cache = new LinkedHashMap<>(16, 0.75f, true) {
            private static final long serialVersionUID = 1;

            @Override
            protected boolean removeEldestEntry(Map.Entry<Long, Session> eldest) {
                return size() > CAPACITY;
            }
        };
        long user = 1;
        for (int time = 0; time < SIZE; time++) {
            user = user * 6364136223846793005L + 1442695040888963407L;
            Session session = cache.computeIfAbsent((user >>> 33) % (2 * CAPACITY), id -> new Session());
            session.token[time % 96]++;
            session.events.add(new long[] {time, user});
        }
        System.out.println(cache.size() + " " + cache.values().stream().mapToLong(session -> session.events.size())
                .sum());
    }
}
