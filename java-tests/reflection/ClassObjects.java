import java.util.List;
import java.util.Map;

/** What Class says of primitives, arrays, and every kind of nested class. */
public class ClassObjects {
    sealed interface Sealed permits Point, Open {}
    record Point(int x, List<String> names) implements Sealed {}
    static non-sealed class Open implements Sealed, Cloneable {}
    private enum Mode { PLAIN, BODY {} }
    protected abstract class Inner {}
    @interface Note {}

    static final Object IN_INITIALIZER = new Object() {};
    final Class<?> inConstructor;

    ClassObjects() {
        class InConstructor {}
        inConstructor = InConstructor.class;
    }

    public static void main(String[] args) {
        class Local {}
        Class<?>[] types = {
            void.class, int.class, int[][].class, Object.class, String[].class, Map.Entry.class, java.sql.Date.class,
            ClassObjects.class, Sealed.class,
            Point.class, Open.class, Mode.class, Mode.BODY.getClass(), Mode[].class, Inner.class, Note.class,
            Local.class, Local[].class,
            IN_INITIALIZER.getClass(), new Runnable() { @Override public void run() {} }.getClass(),
            new ClassObjects().inConstructor
        };
        for (Class<?> c : types) {
            Show.line(c.getName(), c.getSimpleName(), c.getCanonicalName(), c.descriptorString(), c.toGenericString(),
                    c.getModifiers());
            Show.line("  kind", c.isPrimitive(), c.isArray(), c.isInterface(), c.isEnum(), c.isRecord(),
                    c.isAnnotation(), c.isSealed(), c.isMemberClass(), c.isLocalClass(), c.isAnonymousClass(),
                    c.isHidden());
            Show.line("  related", c.getSuperclass(), c.getInterfaces(), c.getComponentType(), c.getDeclaringClass(),
                    c.getEnclosingClass(), c.getEnclosingMethod(), c.getEnclosingConstructor(), c.getNestHost(),
                    c.getPermittedSubclasses(), c.getRecordComponents());
            Show.line("  home", c.getModule().getName(), c.getPackageName(), c.getClassLoader() == null ? null
                    : c.getClassLoader().getName(), c.getSigners());
            StringBuilder assignable = new StringBuilder();
            for (Class<?> other : types) {
                assignable.append(c.isAssignableFrom(other) ? 'x' : '.');
            }
            Show.line("  assignable", assignable, c.isInstance(args), c.isInstance(null));
        }
        Show.line("members", Show.sorted(ClassObjects.class.getDeclaredClasses()),
                Show.sorted(Local.class.getNestMembers()));
        for (String name : new String[] {"[I", "[[Ljava.lang.String;", "int", "[V", "[", "", "java/lang/String",
                "[Lmissing;", "Ljava.lang.String;", "a.b"}) {
            Show.value("forName", () -> Class.forName(name));
        }
        Show.value("cast", () -> Integer.class.cast("text"));
        Show.value("null", () -> Object.class.isAssignableFrom(null));
    }
}
