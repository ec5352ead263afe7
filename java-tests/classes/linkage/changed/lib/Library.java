package lib;

/** The library as the program finds it at run time. */
public class Library {
    public long retyped;
    private int privateField;
    public final int finalField = 4;
    public static final int finalStatic = 5;
    public static int staticField;
    public int instanceField;

    private void becomesPrivate() {}
    protected void becomesProtected() {}
    public static void becomesStatic() {}
    public void becomesInstance() {}
    public final void becomesFinal() {}
    public static void use(Grows grows) { grows.added(1); }

    public interface Grows { void added(int i); }
    public interface Left { default void side() {} }
    public interface Right { default void side() {} }
    public static class BecomesClass { public static void call() {} }
    public abstract static class GainsAbstract { public abstract String losesBody(); }
    static class BecomesHidden { public BecomesHidden() {} }
    public abstract static class BecomesAbstract {}
    public static final class BecomesFinal {}
    public static sealed class BecomesSealed {}
    static final class Permitted extends BecomesSealed {}
    public interface BecomesInterface { static void call() {} }
    public static class DropsInterface {}
    public static class Upper { public String movesUp() { return "upper"; } }
    public static class Lower extends Upper {}
}
