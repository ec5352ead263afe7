import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.PriorityQueue;
import java.util.Random;

/** Compression: LZ77 with hash chains, then a Huffman code, and back again. */
public class Squeeze {
    static final int BLOCKS = 16;
    static final int WINDOW = 1 << 15;
    static final int MIN_MATCH = 3;
    static final int MAX_MATCH = 255 + MIN_MATCH;

    record Node(int weight, int symbol, Node zero, Node one) implements Comparable<Node> {
        @Override
        public int compareTo(Node other) {
            return weight != other.weight ? Integer.compare(weight, other.weight) : Integer.compare(symbol, other.symbol);
        }
    }

    static final class BitWriter {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private long pending;
        private int count;

        void write(int bits, int length) {
            pending = pending << length | bits;
            for (count += length; count >= 8; count -= 8) {
                bytes.write((int) (pending >>> count - 8));
            }
        }
    }

    static final class BitReader {
        private final byte[] bytes;
        private int position;

        BitReader(byte[] bytes) {
            this.bytes = bytes;
        }

        int bit() {
            return bytes[position >> 3] >> 7 - (position++ & 7) & 1;
        }

        int read(int length) {
            int bits = 0;
            while (length-- > 0) {
                bits = bits << 1 | bit();
            }
            return bits;
        }
    }

    static int hash(byte[] data, int at) {
        return (data[at] << 10 ^ data[at + 1] << 5 ^ data[at + 2]) & WINDOW - 1;
    }

    /** A token is a literal, or 256 plus a length with the distance above it. */
    static int[] tokens(byte[] data) {
        int[] head = new int[WINDOW];
        int[] previous = new int[WINDOW];
        Arrays.fill(head, -1);
        int[] tokens = new int[data.length];
        int count = 0;
        for (int at = 0; at < data.length; ) {
            int bestLength = 1;
            int bestDistance = 0;
            int limit = Math.min(MAX_MATCH, data.length - at);
            int candidate = limit >= MIN_MATCH ? head[hash(data, at)] : -1;
            for (int tries = 0; tries < 24 && candidate >= 0 && at - candidate < WINDOW; tries++) {
                int length = 0;
                while (length < limit && data[candidate + length] == data[at + length]) {
                    length++;
                }
                if (length >= MIN_MATCH && length > bestLength) {
                    bestLength = length;
                    bestDistance = at - candidate;
                }
                candidate = previous[candidate & WINDOW - 1];
            }
            tokens[count++] = bestDistance == 0 ? data[at] & 0xff : bestDistance << 9 | 256 + bestLength - MIN_MATCH;
            for (int end = at + bestLength; at < end; at++) {
                if (at + MIN_MATCH <= data.length) {
                    int slot = hash(data, at);
                    previous[at & WINDOW - 1] = head[slot];
                    head[slot] = at;
                }
            }
        }
        return Arrays.copyOf(tokens, count);
    }

    static Node tree(int[] tokens) {
        int[] weights = new int[512];
        for (int token : tokens) {
            weights[token & 511]++;
        }
        PriorityQueue<Node> queue = new PriorityQueue<>();
        for (int symbol = 0; symbol < weights.length; symbol++) {
            if (weights[symbol] > 0) {
                queue.add(new Node(weights[symbol], symbol, null, null));
            }
        }
        while (queue.size() > 1) {
            Node zero = queue.poll();
            Node one = queue.poll();
            queue.add(new Node(zero.weight + one.weight, zero.symbol, zero, one));
        }
        return queue.poll();
    }

    static void assign(Node node, int code, int length, int[] codes, int[] lengths) {
        if (node.zero == null) {
            codes[node.symbol] = code;
            lengths[node.symbol] = length;
        } else {
            assign(node.zero, code << 1, length + 1, codes, lengths);
            assign(node.one, code << 1 | 1, length + 1, codes, lengths);
        }
    }

    static byte[] encode(int[] tokens, Node tree) {
        int[] codes = new int[512];
        int[] lengths = new int[512];
        assign(tree, 0, 0, codes, lengths);
        BitWriter out = new BitWriter();
        for (int token : tokens) {
            out.write(codes[token & 511], lengths[token & 511]);
            if (token >= 256) {
                out.write(token >> 9, 15);
            }
        }
        out.write(0, 7);
        return out.bytes.toByteArray();
    }

    static byte[] decode(byte[] packed, Node tree, int size) {
        BitReader in = new BitReader(packed);
        byte[] data = new byte[size];
        for (int at = 0; at < size; ) {
            Node node = tree;
            while (node.zero != null) {
                node = in.bit() == 0 ? node.zero : node.one;
            }
            if (node.symbol < 256) {
                data[at++] = (byte) node.symbol;
                continue;
            }
            int distance = in.read(15);
            for (int end = at + node.symbol - 256 + MIN_MATCH; at < end; at++) {
                data[at] = data[at - distance];
            }
        }
        return data;
    }

    static byte[] prose(Random random, int size) {
        String[] syllables = "ka to mi ra ne su lo vi den tar ing ex o an".split(" ");
        StringBuilder text = new StringBuilder();
        while (text.length() < size) {
            for (int word = (int) Math.abs(random.nextGaussian() * 400) + 1; word > 0; word /= syllables.length) {
                text.append(syllables[word % syllables.length]);
            }
            text.append(random.nextInt(12) == 0 ? ".\n" : " ");
        }
        return text.toString().getBytes(StandardCharsets.US_ASCII);
    }

    public static void main(String[] args) {
        byte[] text = prose(new Random(2), 600_000);
        long packedSize = 0;
        for (int block = 0; block < BLOCKS; block++) {
            byte[] data = Arrays.copyOfRange(text, block * 1000, text.length);
            int[] tokens = tokens(data);
            Node tree = tree(tokens);
            byte[] packed = encode(tokens, tree);
            if (!Arrays.equals(data, decode(packed, tree, data.length))) {
                throw new AssertionError("block " + block + " does not survive");
            }
            packedSize += packed.length;
        }
        System.out.println(packedSize);
    }
}
