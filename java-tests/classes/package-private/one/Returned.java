package one;

public class Returned extends two.Stranger {
    @Override
    String local() {
        return "Returned";
    }
}
