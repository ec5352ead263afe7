/** What triggers initialisation, and the order among superclasses and interfaces (JVMS 5.5). */
public class InitializationOrder {
    static int note(String what) {
        Show.line("  initialise", what);
        return 1;
    }

    interface Plain { int X = note("Plain"); }
    interface Top { int Y = note("Top"); default void top() {} }
    interface Middle extends Top, Plain { int Z = note("Middle"); }
    interface Side { int W = note("Side"); private void side() {} }
    interface Statics { int V = note("Statics"); static void call() {} }
    interface Child extends Other { int U = note("Child"); }
    interface Other { int T = note("Other"); default void other() {} }
    static class Base implements Side { static int inherited = note("Base"); static void call() {} }
    static class Derived extends Base implements Middle, Statics { static { note("Derived"); } }
    static class Constants { static final String TEXT = "text"; static final Integer BOXED = note("Constants"); }
    static class Written { static int field = note("Written"); }
    static class Named { static { note("Named"); } }
    static class Early { static { note("Early"); } Early(int argument) {} }

    static class Ping {
        static int first = 1;
        static int second = Pong.seen + 10;
    }

    static class Pong {
        static int seen = Ping.first * 100 + Ping.second;
    }

    static class Parent {
        static final Object INSTANCE = new Heir();
    }

    static class Heir extends Parent {
        static int late = 5;
        final int seen = late;
    }

    public static void main(String[] args) throws ClassNotFoundException {
        Object array = new Derived[1][1];
        Show.line("no trigger", Derived.class, array instanceof Derived, Constants.TEXT, (Derived) null);
        Show.line("inherited field", Derived.inherited);
        Derived.call();
        Show.line("new", new Derived().getClass());
        Show.line("interface field", Derived.X, Child.U);
        Statics.call();
        Show.line("not a constant", Constants.BOXED);
        Written.field = note("the stored value");
        new Early(note("the argument"));
        Show.line("not asked to", Class.forName("InitializationOrder$Named", false, Named.class.getClassLoader()));
        Show.line("array of it", Class.forName("[LInitializationOrder$Named;"));
        Show.line("forName", Class.forName("InitializationOrder$Named"));
        Show.line("cycle", Ping.second, Pong.seen);
        Show.line("instance before its class is ready", Heir.late, ((Heir) Parent.INSTANCE).seen);
    }
}
