// jdk: 25

import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** An instance main method, statements before super(), unnamed variables, scoped values and gatherers. */
public class InstanceMain {
    static final ScopedValue<String> USER = ScopedValue.newInstance();

    static class Base {
        Base() {
            Show.line("seen from the superclass", this);
        }
    }

    static class Early extends Base {
        final int value;

        Early(int value) {
            this.value = Math.abs(value);
            super();
        }

        @Override
        public String toString() {
            return "value " + value;
        }
    }

    void main() {
        var _ = new Early(-4);
        ScopedValue.where(USER, "outer").run(() -> {
            ScopedValue.where(USER, "inner").run(() -> IO.println(USER.get()));
            System.gc();
            IO.println(USER.get());
        });
        Show.line("after", USER.isBound(), Stream.of(1, 2, 3).gather(Gatherers.windowSliding(2)).toList());
    }
}
