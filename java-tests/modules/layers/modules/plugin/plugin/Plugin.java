package plugin;

import java.util.function.Supplier;

public class Plugin implements Supplier<String> {
    private static int calls;

    public Plugin() {}

    @Override
    public String get() {
        return ++calls + " " + new Throwable().getStackTrace()[0];
    }
}
