package sample;

import java.io.IOException;
import java.io.StringReader;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes javac write the attributes and constants that libraries rarely have. */
@Everything.Values(letter = '\0', nested = @Deprecated(since = "1\n'2'"), many = {1, 2})
public class Everything<@Typed T extends @Typed Object & Comparable<? super T>>
        implements @Typed Runnable {
    static final char QUOTE = '\'';
    static final boolean YES = true;
    static final String ODD = "\u0000\u001b[2J\ud800 😀 é \"'\\ </script><!-- ";
    static final double TINY = Double.MIN_VALUE;
    static final double NOT_A_NUMBER = Double.NaN;
    static final float HUGE = Float.MAX_VALUE;
    static final long LOWEST = Long.MIN_VALUE;
    protected transient volatile Map.@Typed Entry<@Typed ? extends @Typed T, int @Typed [] []> größe€;

    @interface Values {
        byte small() default -1;

        short medium() default 300;

        char letter() default '\n';

        boolean flag() default true;

        float ratio() default 1e10f;

        Class<?> type() default void.class;

        ElementType kind() default ElementType.FIELD;

        Deprecated nested() default @Deprecated;

        long[] many() default {};
    }

    sealed interface Shape permits Circle {
        default int sides() {
            return 0;
        }
    }

    record Circle<R>(@Values @Typed R radius, int... 𝒳) implements Shape {}

    class Inner {
        <U> Inner(final U unused) {}
    }

    /** For the service loader. */
    public Everything() {}

    @Override
    public synchronized void run() {
        int counter = 0;
        counter += 1000;
        Object grid = new @Typed long[counter][2][];
        Supplier<List<T>> supplier = @Typed ArrayList<T>::<@Typed T>new;
        Function<Object, List<Object>> wrap = @Typed List::<@Typed Object>of;
        new <@Typed String>Inner(counter > 0 ? "a" : "b" + grid) {};
        switch (counter) {
            case -1, 0, 2 -> supplier.get();
            default -> wrap.apply(this);
        }
        switch (counter) {
            case Integer.MIN_VALUE, 1_000_000 -> List.<@Typed Object>of(new byte[1]);
            default -> { }
        }
    }

    @Deprecated
    private <@Typed E extends @Typed Exception> @Typed int read(@Typed Everything<T> this, @Values @Typed Object source)
            throws @Typed E, IOException {
        try (@Typed StringReader reader = new StringReader((@Typed String) source)) {
            @Typed int first = reader.read();
            return source instanceof @Typed Runnable ? first : 0;
        } catch (@Typed IllegalStateException e) {
            return -1;
        }
    }
}

@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
@interface Typed {}
