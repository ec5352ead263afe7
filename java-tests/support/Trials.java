import java.lang.reflect.Array;
import java.util.Random;
import java.util.concurrent.Callable;

/** Runs a seeded experiment many times, and prints one fingerprint of all its results and exceptions. */
final class Trials {
    static final Random RANDOM = new Random(20_240_229);

    private Trials() {}

    static void run(String name, int times, Callable<Object> experiment) {
        long fingerprint = 0;
        int thrown = 0;
        for (int i = 0; i < times; i++) {
            try {
                fingerprint = mix(fingerprint, experiment.call());
            } catch (Exception e) {
                thrown++;
                fingerprint = mix(fingerprint, e.getClass().getName());
            }
        }
        System.out.println(name + ": " + Long.toHexString(fingerprint) + ", " + thrown + " of " + times + " threw");
    }

    private static long mix(long sum, Object result) {
        if (result instanceof byte[] bytes) {
            return sum * 1_000_003 + java.util.Arrays.hashCode(bytes) * 31L + bytes.length;
        }
        if (result instanceof Object[] all) {
            for (Object each : all) {
                sum = mix(sum, each);
            }
            return sum;
        }
        if (result != null && result.getClass().isArray()) {
            return sum * 1_000_003 + java.util.Arrays.deepHashCode(new Object[] {result}) * 31L + Array.getLength(result);
        }
        return sum * 1_000_003 + java.util.Objects.hashCode(result);
    }

    /** A length up to `most`. Short ones, and those next to a multiple of 16, are the likeliest. */
    static int length(int most) {
        int length = RANDOM.nextInt((most >> RANDOM.nextInt(32 - Integer.numberOfLeadingZeros(most))) + 1);
        return RANDOM.nextBoolean() ? length : Math.min(most, Math.max(0, (length & -16) + RANDOM.nextInt(3) - 1));
    }

    /** Random bytes, or now and then all ones, which carry the furthest. */
    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        if (RANDOM.nextInt(12) == 0) {
            java.util.Arrays.fill(bytes, (byte) -1);
        } else {
            RANDOM.nextBytes(bytes);
        }
        return bytes;
    }

    /** A position in something of this length, or rarely one just outside it. */
    static int index(int length) {
        return RANDOM.nextInt(25) == 0 ? (RANDOM.nextBoolean() ? -1 : length + 1) : RANDOM.nextInt(length + 1);
    }

    @SafeVarargs
    static <T> T oneOf(T... choices) {
        return choices[RANDOM.nextInt(choices.length)];
    }

    static Object[] all(Object... results) {
        return results;
    }
}
