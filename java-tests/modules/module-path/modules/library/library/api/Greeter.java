package library.api;

public interface Greeter {
    String greet();

    static void exportInternalsTo(Module other) {
        Greeter.class.getModule().addExports("library.internal", other);
    }
}
