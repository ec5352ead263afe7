public class Sum {
    int printSth() {
        int a = 95;
        int b = 27;
        return a + b;
    }
}
