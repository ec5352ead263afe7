import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.text.MessageFormat;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Collections, streams, formatting and regular expressions, as everyday programs use them. */
public class StreamsAndText {
    public static void main(String[] args) {
        List<String> words = List.of("the quick brown fox jumps over the lazy dog and the cat".split(" "));
        Show.line("grouping", words.stream()
                .collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.joining("+"))));
        Show.line("hash order", new HashSet<>(words),
                words.stream().collect(Collectors.toMap(w -> w, w -> 1, Integer::sum)));
        Show.line("numbers", IntStream.rangeClosed(1, 50).filter(n -> n % 3 == 0).mapToDouble(Math::sqrt)
                .summaryStatistics());
        Show.line("lazy", Stream.iterate(1L, n -> n * 3).flatMap(n -> Stream.of(n, -n)).skip(3).limit(4).sorted()
                .toList());
        PriorityQueue<String> queue = new PriorityQueue<>(Comparator.comparing(String::length)
                .thenComparing(Comparator.naturalOrder()));
        queue.addAll(words);
        Show.line("queue", queue.poll(), queue.poll(), new ArrayDeque<>(words).peekLast(), new TreeSet<>(words)
                .headSet("fox"));
        Show.thrown("concurrent change", () -> {
            List<String> copy = new LinkedList<>(words);
            for (String word : copy) {
                copy.remove(word);
            }
        });
        System.out.printf("%5d|%-6s|%08.3f|%x|%,d|%e|%b|%c%n", 42, "ab", Math.PI, -1L, 1234567, 1e-7, null, 0x20ac);
        Matcher matcher = Pattern.compile("(?<word>\\p{L}+)\\s+(\\d{2,})").matcher("caf\u00e9 12, x 1, tea 345");
        Show.line("regex", matcher.replaceAll("$2:${word}"), new Scanner("7 2.5").nextInt(), Base64.getEncoder()
                .encodeToString(new byte[] {1, -2, 3, 4}));
        Show.line("locales", String.format(Locale.GERMANY, "%,.2f", 1234.5),
                "I".toLowerCase(Locale.forLanguageTag("tr")), MessageFormat.format("{0,number,percent}", 0.25),
                Normalizer.normalize("\u00e9", Normalizer.Form.NFD)
                .length());
        Show.line("charsets", "\u65e5\u672c".getBytes(Charset.forName("Shift_JIS")),
                "\u20ac".getBytes(StandardCharsets.UTF_16), Charset.defaultCharset());
    }
}
