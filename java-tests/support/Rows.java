import java.util.LinkedHashMap;
import java.util.Map;

/** The rows of a benchmark that times itself, so that start-up is left out. */
final class Rows {
    interface Body {
        /** Does `size` units of work and returns a checksum. */
        long run(int size) throws Throwable;
    }

    private record Row(int size, Body body) {}

    private final Map<String, Row> rows = new LinkedHashMap<>();

    void add(String name, int size, Body body) {
        rows.put(name, new Row(size, body));
    }

    /** Lists the rows, or runs the one named: its checksum goes to stdout and its nanoseconds to stderr. */
    void run(String[] args) throws Throwable {
        if (args.length == 0) {
            rows.keySet().forEach(System.out::println);
            return;
        }
        Row row = rows.get(args[0]);
        // Loads and links what the row uses.
        row.body.run(1);
        long start = System.nanoTime();
        long checksum = row.body.run(row.size);
        System.err.println(System.nanoTime() - start);
        System.out.println(checksum);
    }
}
