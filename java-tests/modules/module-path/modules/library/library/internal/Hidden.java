package library.internal;

public class Hidden implements library.api.Greeter {
    public Hidden() {}

    @Override
    public String greet() {
        return "greetings from " + new Throwable().getStackTrace()[0];
    }
}
