/** Methods that turn hot in mid-flight: in deep recursion, with values on the stack, under locks and handlers. */
public class HotFrames {
    static long recurse(int depth, Object held) {
        long before = depth * 3L;
        long below = depth == 0 ? collect() : recurse(depth - 1, new int[] {depth});
        return before + below + ((int[]) held)[0];
    }

    static int collect() {
        System.gc();
        return 1;
    }

    static synchronized long loopUnderLocks(Object lock, double scale) {
        StringBuilder kept = new StringBuilder("kept");
        long sum = 0;
        synchronized (lock) {
            for (int i = 0; i < 3000; i++) {
                try {
                    sum += (long) (1000 / (i % 500) * scale);
                } catch (ArithmeticException e) {
                    kept.append(e.getStackTrace()[0].getLineNumber());
                } finally {
                    sum++;
                }
            }
        }
        Show.line("locals survive", kept, scale, Thread.holdsLock(lock));
        return sum;
    }

    static String loopInsideExpression(int kind) {
        return String.join("/", "left", Long.toString((1L << 40) + switch (kind) {
            case 0 -> 0;
            default -> {
                int sum = 0;
                for (int i = 0; i < 3000; i++) {
                    sum += i % 1000 == 0 ? collect() : i;
                }
                yield sum;
            }
        }));
    }

    public static void main(String[] args) throws InterruptedException {
        Show.line("recursion", recurse(2000, new int[1]), recurse(2000, new int[1]));
        Show.line("locks", loopUnderLocks(new Object(), 0.5), Thread.holdsLock(HotFrames.class));
        Show.line("operands", loopInsideExpression(1));
    }
}
