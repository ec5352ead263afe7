import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes and reads a file, and groups its lines with a regular expression. */
public class GrepFile {
    public static void main(String[] args) throws IOException {
        Path file = Files.writeString(Path.of("events.log"), "WARN disk 91%\nINFO started\nWARN memory 85%\n");
        Pattern pattern = Pattern.compile("(\\w+) (\\w+) (\\d+)%");
        Map<String, List<String>> byLevel = Files.readAllLines(file).stream().map(pattern::matcher)
                .filter(Matcher::matches)
                .collect(Collectors.groupingBy(m -> m.group(1), Collectors.mapping(m -> m.group(2) + "=" + m.group(3),
                Collectors.toList())));
        System.out.println(byLevel);
    }
}
