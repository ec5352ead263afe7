// javac: -g -parameters

import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Annotations in every place, generic signatures and parameter names. */
public class AnnotationsAndGenerics {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Rich {
        byte b() default -1;
        char c() default 'c';
        long j() default 1L << 40;
        float f() default 1.5f;
        double[] d() default {-0d, 2};
        boolean z() default true;
        String text() default "caf\u00e9\0";
        Class<?> type() default int[].class;
        TimeUnit unit() default TimeUnit.DAYS;
        Tag nested() default @Tag(0);
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Repeatable(Tags.class)
    @interface Tag { int value(); }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tags { Tag[] value(); }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use { String value(); }

    @interface Invisible {}

    @Rich(j = 5, type = void.class)
    @Invisible
    abstract static class Store<K extends Comparable<K> & Cloneable,
            @Use("variable") V> extends @Use("super") ThreadLocal<List<? super V>> {
        @Tag(1) @Tag(2) Map<@Use("key") K, ? extends V @Use("array") []> entries;

        @Tag(3)
        <T> Store(@Tag(4) final T seed, int count) {}

        @Tag(5)
        @SuppressWarnings("unchecked")
        abstract <E extends Exception> @Use("result") K find(V first, @Tag(6) @Invisible List<int[]>... rest) throws E,
                @Use("throws") IOException;
    }

    abstract static class Heir extends Store<java.util.Date, String> {
        Heir() {
            super(null, 0);
        }
    }

    record Entry<T>(@Tag(7) @Use("component") List<T> items) {}

    public static void main(String[] args) throws Exception {
        Rich rich = Heir.class.getAnnotation(Rich.class);
        Show.line("values", rich.b(), rich.c(), rich.j(), rich.f(), rich.d(), rich.z(), rich.text().length(),
                rich.type(), rich.unit(), rich.nested());
        Show.line("class", Store.class.getAnnotations().length, Heir.class.getDeclaredAnnotations(),
                Rich.class.getMethod("type").getDefaultValue());
        Show.line("generic class", Store.class.toGenericString(), Heir.class.getGenericSuperclass(),
                Store.class.getAnnotatedSuperclass(), Store.class.getTypeParameters()[0].getBounds(),
                Store.class.getTypeParameters()[1].getAnnotations());
        Field field = Store.class.getDeclaredField("entries");
        Show.line("field", field.toGenericString(), field.getAnnotationsByType(Tag.class), field.getAnnotatedType());
        for (Executable e : List.of(Store.class.getDeclaredConstructors()[0], Store.class.getDeclaredMethods()[0])) {
            Show.line(e.toGenericString(), e.getAnnotations(), e.getParameterAnnotations(), e.getParameters(),
                    e.getAnnotatedReturnType(), e.getAnnotatedExceptionTypes(), e.getExceptionTypes(),
                    e.getParameters()[0].getModifiers());
        }
        RecordComponent component = Entry.class.getRecordComponents()[0];
        Show.line("component", component.getGenericType(), component.getAnnotations(), component.getAnnotatedType(),
                component.getAccessor());
        Show.line("no names in the JDK", (Object) Object.class.getMethod("equals", Object.class).getParameters());
    }
}
