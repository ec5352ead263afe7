import static org.junit.Assert.assertEquals;

import java.util.List;
import org.junit.Test;

public class PrimesTest {
    @Test(timeout = 60_000)
    public void findsTheFirstFour() {
        assertEquals(List.of(2, 3, 5, 7), Primes.below(10));
    }
}
