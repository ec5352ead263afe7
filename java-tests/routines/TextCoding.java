// trace: no
// stress: 3001
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** Charsets, Base64 and searches in random text: plain, accented, astral and malformed. */
public class TextCoding {
    static final String[] ALPHABETS = {"ab", "abcXYZ Ii019@[`{", "a\u00e9\u00c9\u00ff\u00b5\u00df", "ab\u0436\u20ac\u6162\u6261", "a\u00e9\u4e16\ud83d\ude00\ufeff\ufffe"};

    static String text(String alphabet, int most) {
        int[] points = alphabet.codePoints().toArray();
        var text = new StringBuilder();
        for (int length = Trials.length(most); length > 0; length--) {
            text.appendCodePoint(points[Trials.RANDOM.nextInt(points.length)]);
        }
        return text.toString();
    }

    static String text(int most) {
        var text = new StringBuilder(text(Trials.oneOf(ALPHABETS), most));
        if (Trials.RANDOM.nextInt(6) == 0) {
            text.insert(Trials.RANDOM.nextInt(text.length() + 1), Trials.oneOf("\ud800", "\udc00", "\u0100"));
        }
        return text.toString();
    }

    static byte[] damaged(byte[] bytes) {
        if (bytes.length > 0 && Trials.RANDOM.nextInt(4) == 0) {
            bytes[Trials.RANDOM.nextInt(bytes.length)] = (byte) Trials.RANDOM.nextInt();
        }
        return bytes;
    }

    /** Decodes into buffers that may be too small, and notes each stop and all that was written. */
    static Object decode(Charset charset, byte[] bytes) {
        var decoder = charset.newDecoder();
        var source = ByteBuffer.wrap(bytes).position(Math.min(bytes.length, Trials.oneOf(0, 0, 4))).slice();
        List<Object> seen = new ArrayList<>();
        for (CoderResult result = CoderResult.OVERFLOW; !result.isUnderflow() && seen.size() < 40; ) {
            var target = CharBuffer.allocate(3 + Trials.length(4000)).position(3).slice();
            result = decoder.decode(source, target, true);
            seen.addAll(List.of(result.toString(), source.position(), target.position(), target.array()));
            source.position(source.position() + (result.isError() ? result.length() : 0));
        }
        return seen.toArray();
    }

    static Object encode(Charset charset, String text) {
        var encoder = charset.newEncoder();
        var source = CharBuffer.wrap(text.toCharArray());
        List<Object> seen = new ArrayList<>();
        for (CoderResult result = CoderResult.OVERFLOW; !result.isUnderflow() && seen.size() < 40; ) {
            var target = ByteBuffer.allocate(3 + Trials.length(8000)).position(3).slice();
            result = encoder.encode(source, target, true);
            seen.addAll(List.of(result.toString(), source.position(), target.position(), target.array()));
            source.position(source.position() + (result.isError() ? result.length() : 0));
        }
        return seen.toArray();
    }

    static Object search(int most) {
        String alphabet = Trials.oneOf(ALPHABETS);
        String text = text(alphabet, most);
        String wanted = text(Trials.oneOf(alphabet, "ab"), 12);
        int from = Trials.index(text.length());
        char unit = Trials.oneOf(alphabet, "\u0161x").charAt(1);
        String replaced = text.replace(unit, Trials.oneOf('-', '\u20ac'));
        return Trials.all(text.indexOf(wanted), text.indexOf(wanted, from), text.lastIndexOf(wanted), text.lastIndexOf(wanted, from),
                text.indexOf(unit, from), text.lastIndexOf(unit, from), new StringBuilder(text).indexOf(wanted, from),
                replaced, replaced == text, text.compareTo(text.substring(0, text.length() / 2) + wanted), text.hashCode());
    }

    /** Moves text between strings, builders and arrays of characters, which widens and narrows it. */
    static Object copy() {
        String text = text(40_000);
        char[] chars = new char[text.length() + 2];
        text.getChars(Trials.index(2), Trials.index(text.length()), chars, Trials.index(3));
        String joined = new StringBuilder(text(300)).append(text).append(text(300)).toString();
        String replaced = text.replace(Trials.oneOf('\u0100', '\u20ac', 'a'), Trials.oneOf('b', '\u0101'));
        int start = Trials.index(joined.length());
        String[] all = {new String(chars), joined, joined.substring(start, Math.min(joined.length(), start + 200)), replaced};
        // Strings of different coders are never equal.
        return Trials.all(all, Arrays.stream(all).allMatch(it -> it.equals(new String(it.toCharArray()))), Arrays.hashCode(all));
    }

    static Object changeCase() {
        String text = text(Trials.oneOf(ALPHABETS), 100);
        Locale locale = Trials.oneOf(Locale.ROOT, Locale.US, Locale.forLanguageTag("tr"), Locale.forLanguageTag("lt"));
        String lower = text.toLowerCase(locale);
        String other = Trials.oneOf(lower, text.toUpperCase(locale), text(8));
        return Trials.all(lower, lower == text, other, text.compareToIgnoreCase(other), text.equalsIgnoreCase(other),
                text.regionMatches(true, Trials.index(2), other, Trials.index(2), Trials.index(text.length())));
    }

    public static void main(String[] args) {
        for (String name : List.of("UTF-8", "UTF-16", "UTF-16LE", "UTF-16BE", "ISO-8859-1", "US-ASCII", "windows-1252", "KOI8-R")) {
            Charset charset = Charset.forName(name);
            Trials.run(name + " strings", 150, () -> {
                byte[] bytes = text(20_000).getBytes(charset);
                int from = Trials.oneOf(0, Trials.index(bytes.length));
                String back = new String(damaged(bytes), from, bytes.length - from, charset);
                return Trials.all(bytes, back, back.equals(String.valueOf(back.toCharArray())));
            });
            Trials.run(name + " decoder", 100, () -> decode(charset, damaged(text(5000).getBytes(charset))));
            Trials.run(name + " encoder", 100, () -> encode(charset, text(5000)));
        }
        Base64.Encoder[] encoders = {Base64.getEncoder(), Base64.getUrlEncoder().withoutPadding(), Base64.getMimeEncoder()};
        Base64.Decoder[] decoders = {Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()};
        Trials.run("Base64", 400, () -> {
            int kind = Trials.RANDOM.nextInt(3);
            byte[] text = encoders[kind].encode(Trials.bytes(Trials.length(100_000)));
            return Trials.all(text, decoders[Trials.oneOf(kind, kind, 0)].decode(damaged(text)));
        });
        Trials.run("search", 1500, () -> search(2000));
        String filler = "a".repeat(1 << 20);
        for (String wanted : List.of("abc", "a\u20acc")) {
            String text = filler.substring(2) + wanted + filler + wanted + filler;
            System.out.println(text.indexOf(wanted) + " " + text.lastIndexOf(wanted) + " " + text.indexOf('c', 1 << 21));
        }
        Trials.run("copy", 300, TextCoding::copy);
        Trials.run("case", 1500, TextCoding::changeCase);
    }
}
