package library.opened;

public final class Opened {
    private static String secret = "opened on the command line";

    private Opened() {}
}
