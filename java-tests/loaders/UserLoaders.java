import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** User class loaders: namespaces, lazy loading, run-time packages, and refused definitions. */
public class UserLoaders {
    public static class Subject implements Supplier<Object> {
        static int count;

        @Override
        public Object get() {
            return ++count > 1 ? new Later().toString() : "first";
        }
    }

    public static class Later {
        @Override
        public String toString() {
            return "later";
        }
    }

    public static class Intruder implements Supplier<Object> {
        @Override
        public Object get() {
            return packagePrivate();
        }
    }

    public static class Heir extends Later {}

    static String packagePrivate() {
        return "reached";
    }

    static Supplier<?> instance(ClassLoader loader, String name) throws ReflectiveOperationException {
        return (Supplier<?>) loader.loadClass(name).getConstructor().newInstance();
    }

    /** Defines Subject, and answers a request for Later with whatever the action gives. */
    static BytesLoader answering(Show.Value later) {
        return new BytesLoader("odd", "UserLoaders$Subject") {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.endsWith("Later")) {
                    return super.loadClass(name, resolve);
                }
                Show.line("  asked for", name);
                try {
                    return (Class<?>) later.get();
                } catch (ClassNotFoundException | RuntimeException e) {
                    throw e;
                } catch (Throwable e) {
                    throw new AssertionError(e);
                }
            }
        };
    }

    public static void main(String[] args) throws Exception {
        String subject = "UserLoaders$Subject";
        BytesLoader loader = new BytesLoader("own", subject, "UserLoaders$Intruder");
        Supplier<?> copy = instance(loader, subject);
        Show.line("apart", copy.get(), Subject.count, copy instanceof Subject,
                copy.getClass().getModule() == loader.getUnnamedModule(), Class.forName("[[L" + subject + ";", false,
                loader).getClassLoader().getName());
        Show.value("cast", () -> (Subject) copy);
        Show.value("another run-time package", () -> instance(loader, "UserLoaders$Intruder").get());

        for (Show.Value later : List.<Show.Value>of(() -> Later.class, () -> null, () -> String.class,
                () -> Class.forName("Gone"), () -> args[0])) {
            Supplier<?> supplier = instance(answering(later), subject);
            Show.line("nothing more is loaded yet", supplier.get());
            Show.value("resolved", supplier::get);
            Show.value("again", supplier::get);
        }

        byte[] bytes = BytesLoader.bytesOf(subject);
        Show.thrownClass("duplicate", () -> loader.define(subject, bytes));
        Show.value("wrong name", () -> loader.define("Other", bytes));
        Show.value("prohibited", () -> loader.define("java.lang.Mine", bytes));
        Show.thrownClass("truncated", () -> new BytesLoader("short").define(null, Arrays.copyOf(bytes, 40)));
        Show.value("name from the bytes", () -> new BytesLoader("unnamed").define(null, bytes));
        Show.value("missing superclass", () -> answering(() -> Class.forName("Gone"))
                .define(null, BytesLoader.bytesOf("UserLoaders$Heir")));
        Show.value("boot loader", () -> Class.forName(subject, false, null));
    }
}
