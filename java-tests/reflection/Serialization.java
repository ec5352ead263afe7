import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** Serialization of classes, records, enums, cycles and lambdas. The bytes include computed version numbers. */
@SuppressWarnings("serial")
public class Serialization {
    static class Plain {
        int rebuilt = 7;
    }

    static class Node extends Plain implements Serializable {
        static final List<String> STATIC_INITIALIZER = List.of();
        private final String name;
        transient int skipped = 1;
        long[] numbers = {1, -1};
        Object next = this;

        Node(String name) {
            this.name = name;
            rebuilt = 8;
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            skipped += 100;
        }
    }

    record Point(int x, double y, TimeUnit unit) implements Serializable {}

    static Object copy(Object value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        Show.line("bytes", bytes.size(), Arrays.hashCode(bytes.toByteArray()));
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        Node node = (Node) copy(new Node("n\u20ac"));
        Show.line("node", node.name, node.rebuilt, node.skipped, node.numbers, node.next == node);
        Show.line("others", copy(new Point(1, 2.5, TimeUnit.DAYS)), copy(new TreeMap<>(Map.of("a", List.of(1f)))),
                copy(int[].class));
        int captured = args.length + 3;
        Show.line("lambda", ((IntSupplier) copy((IntSupplier & Serializable) () -> captured * 2)).getAsInt());
        Show.value("refused", () -> copy(new Plain()));
    }
}
