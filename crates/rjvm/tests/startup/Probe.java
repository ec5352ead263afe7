import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints what a snapshot could get wrong. Its arguments are properties for it to set first. */
public class Probe {
    private static final String COMPARABLE =
            "(?!java\\.vm\\.|java\\.library\\.path|sun\\.management|sun\\.font|jdk\\.debug).*";

    public static void main(String[] arguments) throws Exception {
        for (String argument : arguments) {
            System.setProperty(argument.split("=")[0], argument.split("=")[1]);
        }
        new TreeMap<>(System.getProperties()).forEach((name, value) -> {
            if (name.toString().matches(COMPARABLE)) {
                System.out.println(name + "=" + value);
            }
        });
        System.out.println(System.getenv("SECRET") + " " + TimeZone.getDefault().getID());
        System.out.println(new File("a").getAbsolutePath() + " " + Path.of("b").toAbsolutePath());
        File temporary = File.createTempFile("probe", null);
        System.out.println(temporary.getParent() + " " + temporary.delete());
        System.out.printf("%s %s %,.2f \u00e9\u20ac%n", Locale.getDefault(), Charset.defaultCharset(), 1234.5);
        System.out.println("I".toLowerCase() + Arrays.toString("\u00e9".getBytes()));
        System.out.println(Probe.class.getResource("Probe.class") + " " + ClassLoader.getSystemResource("extra.txt"));
        System.out.println(Probe.class.desiredAssertionStatus() + " " + ArrayList.class.desiredAssertionStatus());
        System.out.println(Runtime.getRuntime().availableProcessors());
        System.out.println(Runtime.getRuntime().maxMemory() < 50e6);
        System.out.println(hasRoomForDirectBuffer() + " " + (Integer.valueOf(500) == Integer.valueOf(500)));
        System.out.println(Object.class.getModule().isOpen("java.lang", Probe.class.getModule()));
        System.out.println(ModuleLayer.boot().modules().stream().map(Module::getName).sorted().toList());
        System.out.println(hasOrderCheck());

        Thread main = Thread.currentThread();
        System.out.println(main.getName() + " " + main.getThreadGroup() + " " + main.getThreadGroup().activeCount());
        System.out.println(main.getContextClassLoader() == Probe.class.getClassLoader());
        System.out.println(new Thread(() -> {}).getName());
        System.out.println(Executors.defaultThreadFactory().newThread(() -> {}).getName());
        System.out.println(Thread.getAllStackTraces().keySet().stream().map(Thread::getName)
                .filter(name -> name.matches("Reference Handler|Finalizer")).sorted().toList());
        System.out.println(new FileOutputStream(FileDescriptor.out).getFD().valid());

        System.err.println("cached: " + Files.readString(Path.of("/proc/self/maps")).contains(".snapshot"));
        Set<Integer> numbers = IntStream.range(0, 5000).boxed().collect(Collectors.toUnmodifiableSet());
        System.err.println("order: " + List.copyOf(numbers).subList(0, 2));
        System.err.println("random: " + new Random().nextLong());
        System.err.println("thread's random: " + ThreadLocalRandom.current().nextLong());
    }

    private static boolean hasRoomForDirectBuffer() {
        try {
            return Runtime.getRuntime().maxMemory() > 50e6 || ByteBuffer.allocateDirect(50_000_000).isDirect();
        } catch (OutOfMemoryError error) {
            return false;
        }
    }

    /** Whether sorting notices an inconsistent comparator, which depends on a property. */
    private static boolean hasOrderCheck() {
        Random random = new Random(1);
        try {
            IntStream.range(0, 3000).boxed().sorted((a, b) -> random.nextInt(3) - 1).toList();
            return false;
        } catch (IllegalArgumentException exception) {
            return true;
        }
    }
}
