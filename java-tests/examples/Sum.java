/** Has no main method: run it with {@code rjvm --method printSth Sum}. */
public class Sum {
    public int printSth() {
        int a = 95;
        int b = 27;
        return a + b;
    }
}
