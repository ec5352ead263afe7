import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.Set;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Uses the parts of the library that small programs commonly do. */
final class WarmUp {
    enum Kind { SMALL, LARGE }

    record Item(String name, int count, double price, Kind kind) {}

    private static final List<Item> ITEMS = List.of(new Item("b", 2, 0.5, Kind.SMALL),
            new Item("a", 1, 12.25, Kind.LARGE), new Item("c", 3, 4, Kind.SMALL));

    private WarmUp() {}

    /** What this leaves behind is saved, so it uses no property, file, clock, random number or thread. */
    static void keep() throws Exception {
        text();
        collections();
        streams();
        patterns();
        synchronizers();
        locales();
    }

    /** The part of {@link #rehearse} that most programs need, whose classes are saved side by side. */
    static void rehearseCommon() throws Exception {
        System.out.printf("%s %d %.2f%n", "a", 1, 2.5);
        ExecutorService pool = Executors.newFixedThreadPool(1);
        show(pool.submit(ITEMS::size).get());
        pool.shutdown();
        show(Files.readAllLines(Path.of(System.getProperty("java.home"), "release")));
    }

    /** Only the classes and the code that this needs are saved. */
    static void rehearse() throws Exception {
        keep();
        sorting();
        formatting();
        files();
        threads();
        show(new Random().nextInt(10), Math.random(), Instant.now(), Duration.ofMillis(1500), LocalDate.of(2000, 1, 1));
        show(System.getenv("HOME"), Item.class.getSimpleName(), Item.class.getMethod("name").invoke(ITEMS.get(0)));
        new IllegalStateException("a", new IOException("b")).printStackTrace();
        // System.exit asks this from JDK 21 on.
        show(System.getLogger("java.lang.Runtime").isLoggable(System.Logger.Level.DEBUG));
        try {
            Files.createTempFile(Path.of("/dev/null"), "a", null);
        } catch (IOException notADirectory) {
            show(notADirectory);
        }
    }

    private static void show(Object... values) {
        for (Object value : values) {
            System.out.println(value);
        }
    }

    private static void text() throws IOException {
        Item item = ITEMS.get(0);
        System.out.print(item.name());
        System.out.println(item.count());
        System.out.println(item.price());
        System.out.println(item + " " + item.count() + 'c' + item.price() + (long) item.hashCode() + item.equals(item));
        String line = " One, two,three ".strip();
        show(line.split(",").length, line.replace(",", ";").trim().substring(1).repeat(2), line.indexOf("two"));
        show(line.contains("w"), line.toCharArray().length, line.equalsIgnoreCase("one"), String.join("-", "a", "b"));
        show(new StringBuilder(line).append(1).append(2L).append(0.1f).insert(0, 'x').reverse(), line.lines().count());
        show(Integer.parseInt("12"), Long.parseLong("34"), Double.parseDouble("5.6"), Integer.toHexString(78));
        show(Character.isLetter('a'), Character.toUpperCase('a'), Math.round(Math.sqrt(2)), "\u00e9\u20ac");
        show(new StringJoiner(",", "[", "]").add(line), new StringTokenizer(line).nextToken(), Kind.values()[0]);
        byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
        show(new BufferedReader(new InputStreamReader(new ByteArrayInputStream(bytes))).readLine());
        show(new String(bytes, StandardCharsets.UTF_8), new BufferedReader(new StringReader(line)).lines().count());
        try (PrintWriter writer = new PrintWriter(new ByteArrayOutputStream())) {
            writer.println(new StringWriter().append(line));
        }
    }

    private static void collections() {
        List<Collection<Integer>> collections = List.of(new ArrayList<>(), new LinkedList<>(), new ArrayDeque<>(),
                new HashSet<>(), new LinkedHashSet<>(), new TreeSet<>(), new PriorityQueue<>());
        for (Collection<Integer> collection : collections) {
            Collections.addAll(collection, 3, 1, 2);
            collection.removeIf(number -> number == 1);
            collection.forEach(Objects::requireNonNull);
            show(collection, collection.contains(2), collection.stream().count(), Collections.max(collection));
        }
        List<Map<String, Integer>> maps =
                List.of(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>());
        for (Map<String, Integer> map : maps) {
            map.putAll(Map.of("a", 1, "b", 2));
            map.merge("a", 1, Integer::sum);
            map.computeIfAbsent("c", String::length);
            map.forEach((key, value) -> map.getOrDefault(key, value));
            show(map, map.keySet(), map.values(), map.entrySet().stream().max(Map.Entry.comparingByValue()));
        }
        int[] numbers = {3, 1, 2};
        Arrays.sort(numbers);
        show(Arrays.toString(numbers), Arrays.asList(1, 2), Set.of(1), Set.of(1, 2, 3));
        show(new BitSet(), Objects.hash(1, 2));
        show(Collections.unmodifiableList(new ArrayList<>(ITEMS)).subList(0, 1), Collections.emptyList());
        show(Optional.of(1).map(number -> number + 1).filter(number -> number > 0).orElse(0));
    }

    private static void streams() {
        show(ITEMS.stream().filter(item -> item.count() > 1).map(Item::name).collect(Collectors.joining(", ")));
        show(ITEMS.stream().map(Item::count).distinct().limit(2).skip(1).toList());
        show(ITEMS.stream().flatMap(item -> Stream.of(item, item)).collect(Collectors.toSet()).size());
        show(ITEMS.stream().collect(Collectors.groupingBy(Item::name, Collectors.counting())));
        show(ITEMS.stream().collect(
                Collectors.groupingBy(Item::name, TreeMap::new, Collectors.mapping(Item::count, Collectors.toList()))));
        show(ITEMS.stream().collect(
                Collectors.partitioningBy(item -> item.price() > 1, Collectors.summingInt(Item::count))));
        show(ITEMS.stream().collect(Collectors.toMap(Item::name, Function.identity())));
        show(ITEMS.stream().mapToInt(Item::count).sum(), ITEMS.stream().mapToDouble(Item::price).sum());
        show(ITEMS.stream().mapToLong(Item::count).sum(), ITEMS.stream().mapToDouble(Item::price).average());
        show(ITEMS.stream().anyMatch(item -> item.count() == 0), ITEMS.stream().findFirst());
        show(ITEMS.stream().map(Item::count).reduce(0, Integer::sum));
        show(ITEMS.stream().min(Comparator.comparing(Item::name)));
        show(IntStream.rangeClosed(1, 4).filter(n -> n > 1).map(n -> n * n).boxed().collect(Collectors.toList()));
        show(IntStream.range(0, 3).mapToObj(Integer::toString).toArray(String[]::new), LongStream.range(0, 3).sum());
        show(Arrays.stream(new int[] {1, 2}).max(), IntStream.of(1, 2).average(), "ab".chars().toArray());
        show(IntStream.of(1).summaryStatistics().getMax());
        show(ITEMS.stream().collect(Collectors.averagingInt(Item::count)));
        Stream.iterate(1, n -> n + 1).limit(2).forEach(System.out::println);
        Arrays.stream(new String[] {"a"}).forEach(System.out::println);
    }

    private static void patterns() {
        Matcher matcher = Pattern.compile("^(\\w+)\\s*=(?:\\d{1,3}|[a-z.]+?)(,[^,]*)*\\b.?$").matcher("key =12,x");
        show(matcher.matches(), matcher.group(1), matcher.reset().find(), "a1b22".replaceAll("[0-9]+", "<$0>"));
        show("a  b".split("\\s+").length, "a, b".split("\\W+").length, "abc".matches("(?i)ABC"));
    }

    private static void synchronizers() throws Exception {
        show(new AtomicInteger().incrementAndGet(), new AtomicLong().addAndGet(1));
        show(new AtomicBoolean().compareAndSet(false, true), new AtomicReference<>().compareAndSet(null, ITEMS));
        show(new ConcurrentLinkedQueue<>(ITEMS).poll(), new LinkedBlockingQueue<>(ITEMS).take());
        show(new CopyOnWriteArrayList<>(ITEMS), new ReentrantLock().tryLock(), TimeUnit.SECONDS.toMillis(1));
        FutureTask<Integer> task = new FutureTask<>(ITEMS::size);
        task.run();
        show(task.get());
        initialize("java.util.concurrent.ThreadPoolExecutor", "java.util.concurrent.ThreadPoolExecutor$Worker",
                "java.util.concurrent.Executors", "java.util.concurrent.locks.LockSupport",
                "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionNode",
                "jdk.internal.vm.SharedThreadContainer");
    }

    /** Only the tables: a program may still choose the default locale and where its data comes from. */
    private static void locales() {
        show(String.format((Locale) null, "%-8s%5d %6.2f %x %b", "a", 1, 2.5, 3, true));
        show(new Locale.Builder().setLocale(Locale.US).build(), Locale.forLanguageTag("en-US").toLanguageTag());
        initialize("java.text.DecimalFormatSymbols", "java.util.ServiceLoader", "java.util.ResourceBundle$Control",
                "sun.util.cldr.CLDRBaseLocaleDataMetaInfo", "sun.util.resources.cldr.provider.CLDRLocaleDataMetaInfo",
                "sun.util.resources.provider.NonBaseLocaleDataMetaInfo");
    }

    private static void initialize(String... classes) {
        for (String name : classes) {
            try {
                Class.forName(name, true, ClassLoader.getPlatformClassLoader());
            } catch (ClassNotFoundException absentFromThisJdk) {
                continue;
            }
        }
    }

    /** Sorting objects reads a property. */
    private static void sorting() {
        List<Item> items = new ArrayList<>(ITEMS);
        items.sort(Comparator.comparingInt(Item::count).reversed().thenComparing(Item::name));
        Collections.sort(new ArrayList<>(List.of(2, 1)));
        show(items.stream().sorted(Comparator.comparingDouble(Item::price)).map(Item::name).sorted().toList());
        show(new EnumMap<>(Map.of(Kind.SMALL, 1)), EnumSet.allOf(Kind.class), Kind.valueOf("SMALL"));
    }

    private static void formatting() {
        System.out.printf("%-8s%5d %,d %6.2f %x %b %c %e%n", "a", 1, 1000L, 2.5, 3, true, 'c', 4.5);
        show(String.format("%05d %s", 1, ITEMS), "%.1f%%".formatted(0.25f), "a".toUpperCase(), "A".toLowerCase());
        show(new BigDecimal("1.5").multiply(BigDecimal.TEN).setScale(2, RoundingMode.HALF_UP), BigInteger.TWO.pow(70));
        Scanner scanner = new Scanner(new ByteArrayInputStream("1 a\nb\n".getBytes(StandardCharsets.UTF_8)));
        show(scanner.nextInt(), scanner.next(), scanner.hasNextLine(), scanner.nextLine());
    }

    private static void files() throws IOException {
        Path existing = Paths.get(System.getProperty("java.home")).resolve("release");
        Path nowhere = Path.of("/dev/null");
        show(Files.exists(existing), Files.size(existing), Files.isDirectory(existing), existing.getFileName());
        show(Files.readAllLines(existing), Files.readString(existing), Files.writeString(nowhere, "a"));
        show(Files.write(nowhere, List.of("a")), existing.toAbsolutePath().toFile().exists());
        try (Stream<String> lines = Files.lines(existing);
                Stream<Path> paths = Files.list(existing.getParent());
                BufferedReader reader = new BufferedReader(new FileReader(new File(existing.toString())));
                BufferedWriter writer = new BufferedWriter(new FileWriter(nowhere.toFile()))) {
            show(lines.count(), paths.count());
            writer.write(reader.readLine());
        }
    }

    private static void threads() throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        Thread thread = new Thread(done::countDown);
        thread.start();
        done.await();
        thread.join();
        Thread.sleep(1);
        ExecutorService pool = Executors.newFixedThreadPool(2);
        List<Callable<Integer>> tasks = List.of(ITEMS::size, ITEMS::size, ITEMS::size);
        show(pool.submit(tasks.get(0)).get(), pool.submit(done::countDown).get(), pool.invokeAll(tasks).size());
        show(CompletableFuture.supplyAsync(ITEMS::size, pool).thenApply(size -> size + 1).join());
        pool.shutdown();
        show(pool.awaitTermination(10, TimeUnit.SECONDS), ITEMS.parallelStream().mapToInt(Item::count).sum());
    }
}
