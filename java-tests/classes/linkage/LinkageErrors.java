import lib.Library;

/** Runs against a library that changed after compilation. Each error must come back on a second attempt. */
public class LinkageErrors {
    static class Old implements Library.Grows {}
    static class OldSubclass extends Library.GainsAbstract {}
    static class Conflicted implements Library.Left, Library.Right {}
    static class ExtendsFinal extends Library.BecomesFinal {}
    static class ExtendsInterface extends Library.BecomesInterface {}
    static class ImplementsClass implements Library.BecomesClass {}
    static class Unpermitted extends Library.BecomesSealed {}
    static class OverridesFinal extends Library { @Override public void becomesFinal() {} }

    static class CallsSuper extends Library.GainsAbstract {
        @Override
        public String losesBody() {
            return super.losesBody();
        }
    }

    public static void main(String[] args) {
        Library library = new Library();
        for (int attempt = 0; attempt < 2; attempt++) {
            Show.thrown("removed method", () -> library.removed(1, new String[0]));
            Show.thrown("removed constructor", () -> new Library(1L));
            Show.value("removed field", () -> library.removedField);
            Show.value("retyped field", () -> library.retyped);
            Show.thrown("private method", () -> library.becomesPrivate());
            Show.thrown("protected method", () -> library.becomesProtected());
            Show.value("private field", () -> library.privateField);
            Show.value("final field", () -> library.finalField = 1);
            Show.value("final static field", () -> Library.finalStatic = 1);
            Show.value("final field read", () -> library.finalField);
            Show.thrown("static method", () -> library.becomesStatic());
            Show.thrown("instance method", () -> Library.becomesInstance());
            Show.value("static field", () -> library.staticField);
            Show.value("instance field", () -> Library.instanceField);
            Show.thrown("linkage before the null check", () -> ((Library) null).becomesPrivate());
            Show.thrown("hidden class", () -> new Library.BecomesHidden());
            Show.value("hidden class literal", () -> Library.BecomesHidden[].class);
            Show.value("null needs no class", () -> (Object) null instanceof Library.BecomesHidden);
            Show.thrown("abstract class", () -> new Library.BecomesAbstract());
            Show.thrown("new of an interface", () -> new Library.BecomesInterface());
            Show.thrown("class method of an interface", () -> Library.BecomesInterface.call());
            Show.thrown("interface method of a class", () -> Library.BecomesClass.call());
            Show.thrown("missing interface method", () -> Library.use(new Old()));
            Show.thrown("missing class method", () -> new OldSubclass().losesBody());
            Show.thrown("abstract super method", () -> new CallsSuper().losesBody());
            Show.thrownClass("conflicting defaults", () -> new Conflicted().side());
            Show.thrown("dropped interface", () -> ((Library.Left) new Library.DropsInterface()).side());
            Show.thrown("final superclass", () -> new ExtendsFinal());
            Show.thrown("interface as superclass", () -> new ExtendsInterface());
            Show.thrown("class as interface", () -> new ImplementsClass());
            Show.thrownClass("sealed superclass", () -> new Unpermitted());
            Show.thrown("final method", () -> new OverridesFinal());
            Show.thrownClass("method reference", () -> ((Runnable) library::becomesPrivate).run());
            Show.value("moved up", () -> new Library.Lower().movesUp());
        }
    }
}
