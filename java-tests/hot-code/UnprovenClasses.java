// trace: no
/** Hot code reads an object as one of a class only after the check that proves it to be one. */
public class UnprovenClasses {
    static final int CALLS = 100_000;
    static final Object TEXT = "abc";
    static boolean yes = true;
    static boolean no = false;

    static class Link {
        Link next = this;
        int value = 1;
    }

    /** Where a link has its reference, this has what would be a wild one. */
    static class Numbers {
        int first = 0x7fff0000;
        int second = 0x7fff0000;
        int third = 0x7fff0000;
    }

    static int provenByTheStore(Link[] links, Object stored, int turns) {
        Object[] all = links;
        int sum = 0;
        for (int i = 0; i < turns; i++) {
            all[0] = stored;
            sum += links[0].next.value;
        }
        return sum;
    }

    static int provenByTheArraysClass(Object[] all, int turns) {
        int sum = all[0] == null ? 1 : 0;
        for (int i = 0; i < turns; i++) {
            if (all instanceof Link[] links) sum += links[0].next.value;
        }
        return sum;
    }

    static int provenByTheOuterStore(Link[][] table, Object[] row, int turns) {
        Object[] rows = table;
        int sum = row[0] == null ? 1 : 0;
        for (int i = 0; i < turns; i++) {
            rows[0] = row;
            sum += table[0][0].next.value;
        }
        return sum;
    }

    static int size(Object object, boolean isArray) {
        return isArray ? ((int[]) object).length : object.hashCode();
    }

    static boolean matches(Object pattern, boolean isClass, Object object) {
        return isClass ? ((Class<?>) pattern).isInstance(object) : pattern.equals(object);
    }

    /** Each method is inlined with a path that only its other caller takes. */
    static int constantsThatFailACast(int[] array, Object object) {
        int sizes = size(array, yes) + size(TEXT, no);
        return sizes + (matches(String.class, yes, object) ? 1 : 0) + (matches(TEXT, no, object) ? 1 : 0);
    }

    public static void main(String[] args) {
        Link[] links = {new Link()};
        Object[] numbers = {new Numbers()};
        long[] sums = new long[4];
        for (int i = 0; i < CALLS; i++) {
            boolean isLate = i > CALLS - 10;
            sums[0] += provenByTheStore(new Link[1], isLate ? numbers[0] : links[0], isLate ? 0 : 3);
            sums[1] += provenByTheArraysClass(i % 2 == 0 ? links : numbers, 3);
            sums[2] += provenByTheOuterStore(new Link[1][], isLate ? numbers : links, isLate ? 0 : 3);
            sums[3] += constantsThatFailACast(new int[3], "abc");
        }
        System.out.println(java.util.Arrays.toString(sums));
    }
}
