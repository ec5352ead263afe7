/** Cloning, identity and constant fields. */
public class ObjectMethods {
    static class Sheep implements Cloneable {
        byte age = 3;
        long weight = 1L << 33;
        int[] wool = {1};

        Sheep copy() throws CloneNotSupportedException {
            return (Sheep) clone();
        }
    }

    static class Goat {
        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static class Constants {
        static final boolean Z = true;
        static final byte B = -1;
        static final char C = 'c';
        static final long J = 1L << 40;
        static final float F = 1.5f;
        static final double D = -0d;
        static final String S = "constant";
    }

    public static void main(String[] args) throws Exception {
        Sheep sheep = new Sheep();
        int hash = sheep.hashCode();
        synchronized (sheep) {
            Sheep copy = sheep.copy();
            Show.line("clone", copy != sheep, copy.age, copy.weight, copy.wool == sheep.wool, Thread.holdsLock(copy));
            Show.line("a clone has its own hash", copy.hashCode() != hash || sheep.copy().hashCode() != hash);
        }
        Show.value("not cloneable", () -> new Goat().copy());
        Show.line("identity", sheep.toString().endsWith("@" + Integer.toHexString(hash)), hash >= 0,
                System.identityHashCode(null));
        for (String name : "Z B C J F D S".split(" ")) {
            Show.line("ConstantValue", Constants.class.getDeclaredField(name).get(null));
        }
    }
}
