/** A loop that gets hot, with a call to inline. */
class Squares {
    static long square(long n) {
        return n * n;
    }

    static long sum(int count) {
        long sum = 0;
        for (int n = 0; n < count; n++) {
            sum += square(n);
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(sum(10_000));
    }
}
