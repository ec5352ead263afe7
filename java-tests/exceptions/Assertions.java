// options: -ea -da:Assertions$Disabled

/** Assertions follow -ea and -da, and stay off in the JDK. */
public class Assertions {
    static class Disabled {}

    public static void main(String[] args) {
        Show.thrown("plain", () -> {
            assert args.length > 0;
        });
        Show.thrown("detail", () -> {
            assert args.length > 0 : 1.5;
        });
        Show.line("status", Assertions.class.desiredAssertionStatus(), Disabled.class.desiredAssertionStatus(),
                String.class.desiredAssertionStatus());
    }
}
