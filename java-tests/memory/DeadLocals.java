// options: -Xmx16m -Xcomp -XX:TieredStopAtLevel=1
// trace: no

/**
 * A local that will not be read again keeps nothing alive: each walk passes 100 MB of list in a 16 MB heap.
 * HotSpot does this only in compiled frames, so the options make it compile every method before its first call.
 */
public class DeadLocals {
    static final int LENGTH = 25_000;

    /** A list that grows as it is walked, so its head reaches every node made so far. */
    static final class Node {
        final byte[] payload = new byte[4000];
        final int index;
        private Node next;

        Node(int index) {
            this.index = index;
        }

        Node next() {
            if (next == null) {
                next = new Node(index + 1);
            }
            return next;
        }

        long sumFromHere() {
            return sumFrom(this);
        }
    }

    static long sumFrom(Node head) {
        long sum = 0;
        for (Node node = head; node.index < LENGTH; node = node.next()) {
            sum += node.index + node.payload.length;
        }
        return sum;
    }

    static long deadInCaller() {
        Node head = new Node(0);
        return sumFrom(head) + 1;
    }

    /** The local is read again, but only after it has been written. */
    static long overwrittenLater() {
        Node head = new Node(0);
        long sum = sumFrom(head);
        head = new Node(LENGTH - 1);
        return sum + sumFrom(head);
    }

    public static void main(String[] args) {
        Show.value("parameter", () -> sumFrom(new Node(0)));
        Show.value("caller's local", DeadLocals::deadInCaller);
        Show.value("receiver", () -> new Node(0).sumFromHere());
        Show.value("overwritten later", DeadLocals::overwrittenLater);
    }
}
