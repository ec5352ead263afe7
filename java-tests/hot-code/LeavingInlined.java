// trace: no
import java.util.function.IntFunction;

/** A path first taken deep inside hot, inlined calls finds every local, operand, monitor and object as it should be. */
public class LeavingInlined {
    static final int RARE_TURN = 20_000;
    static final Object OUTER = new Object();
    static Object escaped;

    static final class Node {
        Node next;
        Object content;
        long wide;
        double real;
        float single;
        byte small;
        char letter;
        boolean flag;

        Node(int seed) {
            wide = (long) seed << 33 | 1;
            real = seed / 8.0;
        }

        synchronized long locked(int turn, Object other) {
            if (turn == RARE_TURN) {
                Show.line("held", Thread.holdsLock(this), Thread.holdsLock(other), Thread.holdsLock(OUTER));
                notifyAll();
                escaped = this;
            }
            return wide;
        }

        synchronized long dividedBy(int divisor) {
            wide++;
            return wide / divisor;
        }
    }

    record Pair(long first, double second) {}

    static double wideLeaf(int turn, long a, double b, float c) {
        if (turn == RARE_TURN) {
            System.gc();
            Show.line("leaf", a, b, c);
            Show.trace(new Throwable());
            return -b;
        }
        return a + b + c;
    }

    static long wideMiddle(double b, int turn, long a) {
        long before = a ^ Long.MIN_VALUE;
        return before + (long) (b * 3 + wideLeaf(turn, a++, b / 2, turn / 4f)) + a;
    }

    /** Each caller has wide operands waiting on its stack. */
    static long wideValues(int turn) {
        long a = turn * 0x1_0000_0001L;
        double b = turn + 0.25;
        double negativeZero = -0d;
        return a * 7 + wideMiddle(b, turn, a) + (long) b + Double.doubleToRawLongBits(negativeZero);
    }

    /** Each case has a rare branch of its own before this call: a shared one would be new only to the first. */
    static void escape(Object object) {
        escaped = object;
        System.gc();
    }

    static void escapeOnce(int turn, Node node) {
        if (turn == RARE_TURN) {
            escape(node);
        }
    }

    static long cycle(int turn) {
        Node first = new Node(turn);
        Node second = new Node(-turn);
        first.next = second;
        second.next = first;
        second.content = second;
        first.small = (byte) (turn + 128);
        first.letter = (char) -turn;
        first.single = turn / 3f;
        first.flag = turn > 0;
        escapeOnce(turn, first);
        second.wide = 5;
        return first.wide + second.next.next.wide;
    }

    static void changeOnce(int turn, Node left, Node right, Node twin) {
        if (turn == RARE_TURN) {
            left.wide = -1;
            Show.line("identity", left == right, left == twin, right.wide, twin.wide);
        }
    }

    /** One object that three frames and a field refer to stays one, and its equal twin stays another. */
    static long sharedIdentity(int turn) {
        Node shared = new Node(turn);
        Node holder = new Node(0);
        holder.next = shared;
        changeOnce(turn, shared, holder.next, new Node(turn));
        return shared.wide + holder.next.wide;
    }

    static long arrays(int turn) {
        long[] longs = {turn, 0, Long.MIN_VALUE + turn};
        byte[] bytes = {(byte) turn, (byte) 0x80};
        Object[] all = {longs, bytes, new double[] {-0d, turn}, new char[] {(char) ('a' + turn % 26)},
                new boolean[] {false, true}, new short[] {(short) (turn * 2)}, new int[0], null};
        all[7] = all;
        longs[1] = bytes[1];
        if (turn == RARE_TURN) {
            escape(all);
        }
        bytes[0]++;
        return longs[1] + longs[2] + bytes[0];
    }

    static long boxes(int turn) {
        Integer cached = turn % 100;
        Long large = turn + (1L << 40);
        Object[] all = {cached, large, large};
        if (turn == RARE_TURN) {
            escape(all);
        }
        return cached + large;
    }

    static int traced(int turn) {
        if (turn == RARE_TURN) {
            Show.trace(new Throwable("under a constructor"));
        }
        return turn;
    }

    static final class HalfBuilt {
        final long early;
        final Pair late;

        HalfBuilt(int turn) {
            early = turn;
            late = new Pair(traced(turn), early);
        }
    }

    /** One object is inside its constructor, and two wait on operand stacks for theirs. */
    static long uninitialized(int turn) {
        return new Pair(new HalfBuilt(turn).late.first(), 1).first();
    }

    static long monitors(int turn) {
        Node inner = new Node(turn);
        Object local = new Object();
        long sum;
        synchronized (OUTER) {
            synchronized (local) {
                synchronized (inner) {
                    sum = inner.locked(turn, local);
                    if (turn == RARE_TURN) {
                        Show.line("held once less", Thread.holdsLock(inner));
                    }
                }
            }
        }
        if (turn == RARE_TURN) {
            Show.line("released", Thread.holdsLock(inner), Thread.holdsLock(local), Thread.holdsLock(OUTER));
        }
        return sum;
    }

    static long withFinally(Node node, int divisor) {
        try {
            return node.dividedBy(divisor);
        } finally {
            node.real = -node.real;
        }
    }

    /** The exception releases the inner monitor but not the outer one. */
    static long throwsUnderMonitors(int turn) {
        Node node = new Node(turn);
        Object local = new Object();
        long progress = turn;
        synchronized (local) {
            try {
                progress <<= 20;
                progress += withFinally(node, RARE_TURN - turn);
            } catch (ArithmeticException e) {
                Show.line("caught", progress, node.wide, node.real, Thread.holdsLock(node), Thread.holdsLock(local));
                Show.trace(e);
            }
        }
        return progress;
    }

    /** Each turn's object is made from the last one's, and two of them are live at once. */
    static long carriedRoundLoop(int turn) {
        Pair previous = new Pair(1, turn);
        Pair current = new Pair(turn, 0.5);
        for (int i = 0; i < 3; i++) {
            Pair next = new Pair(previous.first() + current.first(), previous.second() - current.second());
            previous = current;
            current = next;
            if (turn + i == RARE_TURN + 2) {
                escape(new Pair[] {previous, current});
            }
        }
        return current.first();
    }

    /** Runs until just after the rare turn, and returns what escaped in it. */
    static Object run(String label, IntFunction<Long> body) {
        long sum = 0;
        for (int turn = 0; turn <= RARE_TURN + 10; turn++) {
            sum = sum * 31 + body.apply(turn);
        }
        Show.line(label, sum);
        return escaped;
    }

    public static void main(String[] args) throws InterruptedException {
        run("wide values", LeavingInlined::wideValues);
        Node node = (Node) run("cycle", LeavingInlined::cycle);
        Show.line("links", node.next.next == node, node.next.content == node.next, node.content, node.next.wide);
        Show.line("fields", node.wide, node.real, node.single, node.small, (int) node.letter, node.flag);
        run("shared identity", LeavingInlined::sharedIdentity);
        Show.line("elements", run("arrays", LeavingInlined::arrays));
        Object[] boxes = (Object[]) run("boxes", LeavingInlined::boxes);
        Show.line("boxed", boxes, boxes[0] == Integer.valueOf(RARE_TURN % 100));
        run("uninitialized", LeavingInlined::uninitialized);
        Node locked = (Node) run("monitors", LeavingInlined::monitors);
        Threads.start("locker", () -> Show.line("free for others", locked.locked(0, OUTER))).join();
        run("throws under monitors", LeavingInlined::throwsUnderMonitors);
        Show.line("pairs", run("carried round a loop", LeavingInlined::carriedRoundLoop));
    }
}
