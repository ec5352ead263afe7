// options: -Xmx48m
// stress: 19997
// trace: no

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;

/** Old objects point at young ones through every kind of store, and a long list survives collections. */
public class ObjectGraphs {
    static class Node implements Cloneable {
        Node next;
        long value;

        Node(Node next, long value) {
            this.next = next;
            this.value = value;
        }

        Node copy() throws CloneNotSupportedException {
            return (Node) clone();
        }
    }

    static Node fromStatic;
    static Object garbage;

    public static void main(String[] args) throws Exception {
        Node list = null;
        for (int i = 0; i < 200_000; i++) {
            list = new Node(list, i);
        }
        Node old = new Node(null, 0);
        Node reflected = new Node(null, 0);
        Node[] table = new Node[100_000];
        AtomicReference<Node> swapped = new AtomicReference<>();
        Field next = Node.class.getDeclaredField("next");
        System.gc();
        long sum = 0;
        for (int round = 0; round < 20; round++) {
            int at = round * 4999;
            old.next = new Node(null, round);
            fromStatic = new Node(new Node(null, round), 0).copy();
            table[at] = new Node(null, round);
            System.arraycopy(new Node[] {new Node(null, 1), new Node(null, 2)}, 0, table, at + 1000, 2);
            Arrays.fill(table, at + 2000, at + 2300, new Node(null, 3));
            Array.set(table, at + 3000, new Node(null, 4));
            swapped.compareAndSet(swapped.get(), new Node(null, 5));
            next.set(reflected, new Node(null, 6));
            Node[] largeCopy = table.clone();
            for (int i = 0; i < 2000; i++) {
                garbage = new long[500];
            }
            sum = sum * 3 + old.next.value + fromStatic.next.value + table[at].value + table[at + 1001].value
                    + table[at + 2299].value
                    + largeCopy[at + 3000].value + swapped.get().value + reflected.next.value;
        }
        for (; list != null; list = list.next) {
            sum += list.value;
        }
        Show.line("sum", sum);
    }
}
