import java.util.List;
import java.util.stream.IntStream;

public class Primes {
    static List<Integer> below(int end) {
        return IntStream.range(2, end).filter(n -> IntStream.range(2, n).allMatch(d -> n % d != 0)).boxed().toList();
    }

    public static void main(String[] args) {
        System.out.println(below(50));
    }
}
