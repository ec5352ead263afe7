import java.lang.ref.WeakReference;

/** Prints what a careless tracer would change. */
public class Shy {
    @Override
    public String toString() {
        System.out.println("toString ran");
        return "shy";
    }

    public static void main(String[] args) {
        Shy kept = new Shy();
        WeakReference<Shy> dropped = new WeakReference<>(new Shy());
        System.gc();
        System.out.println(dropped.get() == null);
        System.out.println(new Object().hashCode());
        System.out.println(kept.hashCode());
    }
}
