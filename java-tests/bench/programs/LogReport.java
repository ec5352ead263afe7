import java.time.LocalDate;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Regular expressions, formatting and dates. */
public class LogReport {
    static final int SIZE = 8000;
    static final Pattern LINE = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d) (GET|POST) (/[\\w/]+) (\\d{3}) ([\\d.]+)ms");
    static final Pattern NUMBER = Pattern.compile("\\d+");

    public static void main(String[] args) {
        Map<String, Double> totals = new TreeMap<>();
        LocalDate first = LocalDate.of(2024, 1, 1);
        for (int i = 0; i < SIZE; i++) {
            String line = String.format("%s %s /users/%d/page%d %03d %.2fms", first.plusDays(i % 90),
                    i % 3 == 0 ? "POST" : "GET", i, i % 7, 200, i % 977 / 7.0);
            Matcher matcher = LINE.matcher(line);
            if (matcher.matches()) {
                String route = NUMBER.matcher(matcher.group(3)).replaceAll("N");
                totals.merge(LocalDate.parse(matcher.group(1)).getMonth() + " " + matcher.group(2) + route,
                        Double.parseDouble(matcher.group(5)), Double::sum);
            }
        }
        totals.forEach((key, total) -> System.out.printf("%-32s%,12.1f%n", key, total));
    }
}
