/** Runs for as many rounds as its argument says. */
public class Count {
    public static void main(String[] args) {
        int rounds = Integer.parseInt(args[0]);
        int[] last = new int[4];
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += twice(i);
            last[i & 3] = i;
        }
        System.out.println(sum);
        System.exit(3);
    }

    static int twice(int n) {
        return n + n;
    }
}
