package lib;

/** The library as the program is compiled against it. */
public class Library {
    public int removedField;
    public int retyped;
    public int privateField;
    public int finalField;
    public static int finalStatic;
    public int staticField;
    public static int instanceField;

    public Library() {}
    public Library(long removed) {}

    public void removed(int i, String[] s) {}
    public void becomesPrivate() {}
    public void becomesProtected() {}
    public void becomesStatic() {}
    public static void becomesInstance() {}
    public void becomesFinal() {}
    public static void use(Grows grows) {}

    public interface Grows {}
    public interface Left { default void side() {} }
    public interface Right {}
    public interface BecomesClass { static void call() {} }
    public abstract static class GainsAbstract { public String losesBody() { return "body"; } }
    public static class BecomesHidden {}
    public static class BecomesAbstract {}
    public static class BecomesFinal {}
    public static class BecomesSealed {}
    public static class BecomesInterface { public static void call() {} }
    public static class DropsInterface implements Left {}
    public static class Upper {}
    public static class Lower extends Upper { public String movesUp() { return "lower"; } }
}
