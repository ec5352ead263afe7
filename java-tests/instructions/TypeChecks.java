import java.io.Serializable;

/** instanceof and checkcast across deep hierarchies, interfaces and arrays. */
public class TypeChecks {
    interface I {}
    interface J extends I {}
    static class C1 {}
    static class C2 extends C1 implements J {}
    static class C3 extends C2 {}
    static class C4 extends C3 {}
    static class C5 extends C4 {}
    static class C6 extends C5 {}
    static class C7 extends C6 {}
    static class C8 extends C7 {}
    static class C9 extends C8 {}
    static class C10 extends C9 implements Cloneable {}
    static class Sibling extends C9 {}

    static Object cast(int kind, Object o) {
        return switch (kind) {
            case 0 -> (C10) o;
            case 1 -> (I) o;
            case 2 -> (I[]) o;
            case 3 -> (int[]) o;
            default -> (String) o;
        };
    }

    public static void main(String[] args) {
        Object[] objects = {
            null, new Object(), "s", new C1(), new C2(), new C9(), new C10(), new Sibling(), new int[0], new long[0],
            new int[0][],
            new Object[0], new C1[0], new C10[0], new J[0], new J[0][], new Cloneable[0]
        };
        for (Object o : objects) {
            Show.line("classes", o instanceof C1, o instanceof C8, o instanceof C9, o instanceof C10,
                    o instanceof String);
            Show.line("interfaces", o instanceof I, o instanceof J, o instanceof Cloneable, o instanceof Serializable);
            Show.line("arrays", o instanceof int[], o instanceof Object[], o instanceof Object[][], o instanceof I[],
                    o instanceof C9[], o instanceof Cloneable[], o instanceof Serializable[], o instanceof I[][]);
            for (int kind = 0; kind < 5; kind++) {
                try {
                    Show.line("cast", cast(kind, o) == o);
                } catch (ClassCastException e) {
                    Show.line("cast", e);
                }
            }
        }
    }
}
