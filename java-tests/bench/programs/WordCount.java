import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Strings: building, splitting, comparing, hashing and sorting. */
public class WordCount {
    static final int SIZE = 20_000;
    static final String[] SYLLABLES = {"ka", "Lo", "mi", "ren", "tu", "sha", "vel", "or", "ni", "Qua"};

    static String sentence(Random random) {
        StringBuilder sentence = new StringBuilder();
        for (int word = 0; word < 8; word++) {
            for (int i = random.nextInt(4); i >= 0; i--) {
                sentence.append(SYLLABLES[random.nextInt(SYLLABLES.length)]);
            }
            sentence.append(word == 3 ? ", " : " ");
        }
        return sentence.toString();
    }

    public static void main(String[] args) {
        Random random = new Random(3);
        Map<String, Integer> counts = new HashMap<>();
        for (int i = 0; i < SIZE; i++) {
            for (String word : sentence(random).replace(",", "").trim().split(" ")) {
                String stem = word.endsWith("or") ? word.substring(0, word.length() - 2) : word;
                counts.merge(stem.toLowerCase(Locale.ROOT), 1, Integer::sum);
            }
        }
        List<String> words = new ArrayList<>(counts.keySet());
        words.sort(Comparator.comparing((String word) -> -counts.get(word)).thenComparing(Comparator.naturalOrder()));
        System.out.println(words.size() + " " + String.join("/", words.subList(0, 20)));
    }
}
