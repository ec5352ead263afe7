import java.util.ArrayList;
import java.util.List;

/** A little of everything that a trace shows. Tests refer to its line numbers. */
public class Tour {
    static int visits = 1;

    static class Point {
        int x;
        Point next;
    }

    public static void main(String[] args) {
        Point point = new Point();
        int[] squares = new int[3];
        point.x = 7;
        point.next = point;
        squares[2] = square(2);
        System.out.println("squared");
        synchronized (point) {
            visits++;
        }
        try {
            divide(1, 0);
        } catch (ArithmeticException e) {
            System.out.println("caught");
        }
        List<String> names = new ArrayList<>();
        names.add("</script><img src=x>\033[2J\ud800");
        System.out.println(mix(1L << 40, 0.5, 1.5f, true, 'c', null));
    }

    static int square(int n) {
        return n * n;
    }

    static synchronized int divide(int a, int b) {
        return a / b;
    }

    static double mix(long big, double half, float more, boolean flag, char letter, Object nothing) {
        return big * half;
    }
}
