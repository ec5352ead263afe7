/** Small callees that have run thousands of times and then throw: traces, messages and handlers stay exact. */
public class InlinedThrows {
    static final class Box {
        int[] values = {1, 2, 3};
        Object content = "text";
        Box next = this;
        int divisor = 1;
        int writes;

        Box() {}

        Box(int size) {
            values = new int[size];
        }

        int at(int index) { return values[index]; }
        int viaNext(int index) { return next.at(index); }
        int length() { return ((String) content).length(); }
        int divided(int value) { writes++; return value / divisor; }
        void store(Object[] into) { into[0] = content; }
        int ignoresThis() { return 4; }
        synchronized int locked(int index) { return at(index); }

        int guarded(int index) {
            try {
                return at(index);
            } catch (ArrayIndexOutOfBoundsException e) {
                return -1;
            }
        }

        static int checked(int value) {
            if (value > 5) {
                throw new IllegalArgumentException("too big");
            }
            return value;
        }
    }

    static int work(Box box, Box other, int index, int size, Object[] into) {
        int sum = box.guarded(index + 2);
        sum += box.viaNext(index);
        sum += box.length();
        sum += box.divided(sum);
        box.store(into);
        sum += other.ignoresThis();
        sum += other.locked(1);
        sum += new Box(size).values.length;
        return sum + Box.checked(size);
    }

    static void afterWarmUp(String fault) {
        Box box = new Box();
        Box other = new Box();
        Object[] into = new Object[1];
        int index = 1;
        int size = 1;
        long total = 0;
        int turn = 0;
        try {
            for (; turn < 1300; turn++) {
                if (turn == 1200) {
                    switch (fault) {
                        case "index" -> index = 3;
                        case "null array" -> box.values = null;
                        case "null field" -> box.next = null;
                        case "null content" -> box.content = null;
                        case "cast" -> box.content = box;
                        case "divide" -> box.divisor = 0;
                        case "store" -> into = new Integer[1];
                        case "null receiver" -> other = null;
                        case "locked" -> other.values = new int[0];
                        case "constructor" -> size = -1;
                        default -> size = 6;
                    }
                }
                total += work(box, other, index, size, into);
            }
        } catch (RuntimeException e) {
            Show.line(fault, turn, total, box.writes, other != null && Thread.holdsLock(other));
            Show.trace(e);
        }
    }

    public static void main(String[] args) {
        String faults = "index,null array,null field,null content,cast,divide,store,null receiver,locked,constructor,throw";
        for (String fault : faults.split(",")) {
            afterWarmUp(fault);
        }
    }
}
