import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Interning, modified UTF-8 in constants, and the String methods that VMs replace with intrinsics. */
public class Strings {
    static class Other {
        static String literal = "shared";
    }

    static int \u00fcber\ud835\udcb3(int x) {
        return 1 / x;
    }

    public static void main(String[] args) {
        String built = new StringBuilder("sha").append("red").toString();
        String fresh = new StringBuilder("never").append(" a literal").toString();
        String early = new StringBuilder("resolved").append(" later").toString().intern();
        System.gc();
        Show.line("interning", Other.literal == "shared", built == "shared", built.intern() == Other.literal,
                fresh.intern() == fresh, early == "resolved later", String.valueOf(true) == "true",
                Strings.class.getName() == "Strings");
        Show.line("method name", Show.caught(() -> \u00fcber\ud835\udcb3(0)).getStackTrace()[0].getMethodName().chars()
                .boxed().toList());
        String[] texts = {
            "", "a", "\0", "a\0b", "\u00e9\u00ff", "\u0100", "\ud83d\ude00", "\ud800", "x\udc00\ud800", "\uffff",
            "the quick brown fox jumps over the lazy dog", "the quick brown fox jumps over the lazy do\u20ac",
            "THE QUICK \u00c9"
        };
        for (String a : texts) {
            Show.line("text", a.chars().boxed().toList(), a.hashCode(), a.codePointCount(0, a.length()),
                    new String(a.toCharArray()).intern() == a);
            Show.line("bytes", a.getBytes(StandardCharsets.UTF_8), a.getBytes(StandardCharsets.ISO_8859_1),
                    a.getBytes(StandardCharsets.US_ASCII), new String(a.getBytes(StandardCharsets.UTF_8),
                    StandardCharsets.UTF_8).equals(a));
            Show.line("chars", a.indexOf('o'), a.indexOf('o', 13), a.indexOf('o', -5), a.indexOf('o', 99),
                    a.indexOf(0xe9), a.indexOf(0x20ac), a.indexOf(0x1f600), a.indexOf(0x16f), a.indexOf(-1),
                    a.lastIndexOf('o'), a.toUpperCase(Locale.ROOT)
                    .hashCode());
            StringBuilder row = new StringBuilder();
            for (String b : texts) {
                row.append(a.compareTo(b)).append(a.equals(b) ? '=' : '/').append((a + b).indexOf(b, 1))
                        .append(a.startsWith(b) ? '^' : ' ');
            }
            Show.line("pairs", row, a.indexOf("lazy"), a.indexOf("do\u20ac"), a.indexOf("", 99), a.equals(null));
        }
        Show.value("charAt", () -> "\u20ac".charAt(-1));
        Show.value("substring", () -> "abc".substring(2, 1));
        Show.thrown("getChars", () -> "abc".getChars(0, 3, new char[2], 0));
        Show.value("builder", () -> new StringBuilder("ab").append('\u20ac').insert(1, 1.5).append(Long.MIN_VALUE)
                .reverse());
        Show.value("malformed", () -> new String(new byte[] {'a', (byte) 0xc3, 'b', (byte) 0xff},
                StandardCharsets.UTF_8).chars().sum());
    }
}
