import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A hand-written parser and printer, character by character. */
public class JsonRoundTrip {
    static final int SIZE = 200;

    private final String text;
    private int position;

    JsonRoundTrip(String text) {
        this.text = text;
    }

    boolean accept(char expected) {
        while (Character.isWhitespace(text.charAt(position))) {
            position++;
        }
        boolean found = text.charAt(position) == expected;
        position += found ? 1 : 0;
        return found;
    }

    Object parse() {
        if (accept('{')) {
            Map<Object, Object> members = new LinkedHashMap<>();
            do {
                Object key = parse();
                accept(':');
                members.put(key, parse());
            } while (accept(','));
            accept('}');
            return members;
        }
        if (accept('[')) {
            List<Object> elements = new ArrayList<>();
            do {
                elements.add(parse());
            } while (accept(','));
            accept(']');
            return elements;
        }
        if (accept('"')) {
            StringBuilder string = new StringBuilder();
            for (char c = text.charAt(position++); c != '"'; c = text.charAt(position++)) {
                string.append(c);
            }
            return string.toString();
        }
        int start = position;
        while (Character.isDigit(text.charAt(position))) {
            position++;
        }
        return Long.parseLong(text.substring(start, position));
    }

    static String print(Object value) {
        if (value instanceof Map<?, ?> members) {
            StringJoiner joiner = new StringJoiner(", ", "{", "}");
            members.forEach((key, member) -> joiner.add(print(key) + ": " + print(member)));
            return joiner.toString();
        }
        if (value instanceof List<?> elements) {
            return elements.stream().map(JsonRoundTrip::print).collect(Collectors.joining(", ", "[", "]"));
        }
        return value instanceof String ? "\"" + value + "\"" : value.toString();
    }

    public static void main(String[] args) {
        List<Object> people = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            people.add(new TreeMap<>(Map.of("id", i * 7919, "name", "person " + i, "scores", List.of(i, i * i, 3))));
        }
        String text = print(people);
        for (int i = 0; i < SIZE; i++) {
            text = print(new JsonRoundTrip(text).parse());
        }
        System.out.println(text.hashCode());
    }
}
