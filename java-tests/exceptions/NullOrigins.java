// javac: -g:none

import java.util.function.Function;

/** How a message names a null that came through branches, loops, stores and long expressions. */
public class NullOrigins {
    NullOrigins next;
    NullOrigins[] all = new NullOrigins[2];
    static int[] indices = {0};

    static void either(boolean first, String a, String b) {
        (first ? a : b).length();
    }

    static void eitherWithArgument(boolean first, String a, String b) {
        (first ? a : b).charAt(1);
    }

    static void stored(String a, boolean replace) {
        if (replace) {
            a = null;
        }
        a.length();
    }

    static void storedInOneBranch(String a, int choice) {
        if (choice > 0) {
            a = null;
        } else {
            choice++;
        }
        choice++;
        a.length();
    }

    static void storedLater(String a) {
        while (true) {
            a.length();
            a = null;
        }
    }

    void afterWide(long a, double b, Object[] c, int d) {
        d++;
        c[d].hashCode();
    }

    static void inHandler(String a) {
        a = null;
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            a.length();
        }
    }

    NullOrigins returns(StringBuilder a, Object[] b, Integer c, String[][] d) {
        return null;
    }

    static int zero() {
        return 0;
    }

    public static void main(String[] args) {
        Show.thrown("first", () -> either(true, null, ""));
        Show.thrown("second", () -> either(false, "", null));
        Show.thrown("with argument", () -> eitherWithArgument(false, "", null));
        Show.thrown("stored", () -> stored(null, false));
        Show.thrown("in one branch", () -> storedInOneBranch(null, 0));
        Show.thrown("stored later", () -> storedLater(""));
        Show.thrown("after wide", () -> new NullOrigins().afterWide(0, 0, new Object[1], -1));
        Show.thrown("in handler", () -> inHandler(null));
        NullOrigins ring = new NullOrigins();
        ring.next = ring;
        Show.thrown("deep", () -> ring.next.next.next.next.next.next.all[0].hashCode());
        Show.thrown("indexed", () -> ring.all[indices[indices[zero()]]].next = null);
        Show.thrown("computed", () -> ring.all[zero() + 1].next.hashCode());
        Show.thrown("from new", () -> new NullOrigins().next.hashCode());
        Show.thrown("returned", () -> ring.returns(null, null, null, null).next.hashCode());
        Show.thrown("deep array", () -> (new Object[1][1][1][1][1][1][1])[0][0][0][0][0][0][0].hashCode());
        Show.thrown("either array", () -> (args.length > 0 ? args : ring.all)[0].hashCode());
        Show.thrown("made", () -> (new Object[1][])[0][0] = null);
        Show.thrown("assigned", () -> (ring.all[1] = null).hashCode());
        Show.thrown("hidden", () -> ((Function<String, Integer>) String::length).apply(null));
    }
}
