/** Selection among default, abstract and inherited methods. */
public class DefaultMethods {
    interface A { default String who() { return "A"; } }
    interface B extends A { @Override default String who() { return "B>" + A.super.who(); } }
    interface C extends A {}
    interface D { default String who() { return "D"; } }
    interface Again extends A { @Override String who(); }
    interface Generic<T> { default String take(T value) { return "generic"; } }
    interface Special extends Generic<String> { @Override default String take(String value) { return "special"; } }

    static class Diamond implements C, B, A {}
    static class OnlyA implements A {}
    static class MoreSpecific extends OnlyA implements B {}
    static class Plain { public String who() { return "class"; } }
    static class ClassWins extends Plain implements B, D {}
    static class Chooses implements B, D { @Override public String who() { return B.super.who() + D.super.who(); } }
    abstract static class Open implements Again {}
    static class Closed extends Open { @Override public String who() { return "closed"; } }
    static class SuperIsDefault extends Diamond { @Override public String who() { return "super:" + super.who(); } }
    static class SkipsALevel extends ClassWins { @Override public String who() { return "skip:" + super.who(); } }
    static class ThroughC implements C { @Override public String who() { return "C:" + C.super.who(); } }

    public static void main(String[] args) {
        A[] all = {
            new Diamond(), new OnlyA(), new MoreSpecific(), new ClassWins(), new Chooses(), new Closed(),
            new SuperIsDefault(),
            new SkipsALevel(), new ThroughC(), (Again) () -> "lambda"
        };
        for (A a : all) {
            Show.line("who", a.who(), a instanceof B b ? b.who() : "-", a instanceof OnlyA o ? o.who() : "-",
                    a instanceof Open o ? o.who() : "-", a instanceof C c ? c.who() : "-");
        }
        Generic<String> bridged = new Special() {};
        Show.line("bridge", bridged.take(""), new Generic<String>() {}.take(""));
    }
}
