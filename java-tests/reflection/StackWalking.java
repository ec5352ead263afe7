import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** StackWalker and caller-sensitive methods, also through reflection, handles and lambdas. */
public class StackWalking {
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        static Class<?> caller() {
            return WALKER.getCallerClass();
        }
    }

    static List<String> names(StackWalker walker) {
        return walker.walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList());
    }

    static long count(int depth) {
        return depth == 0 ? WALKER.walk(Stream::count) : count(depth - 1);
    }

    public static void main(String[] args) throws Throwable {
        WALKER.forEach(f -> Show.line("frame", f, f.getDeclaringClass(), f.getMethodType(), f.getDescriptor(),
                f.getByteCodeIndex(), f.isNativeMethod()));
        Show.line("many batches", count(300));
        Method names = StackWalking.class.getDeclaredMethod("names", StackWalker.class);
        Show.line("reflection is hidden", names.invoke(null, WALKER));
        Show.line("or shown", ((List<?>) names.invoke(null,
                StackWalker.getInstance(StackWalker.Option.SHOW_REFLECT_FRAMES))).contains("invoke"));
        Function<StackWalker, List<String>> reference = StackWalking::names;
        Show.line("lambda frames", reference.apply(WALKER),
                reference.apply(StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES)));
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Supplier<Class<?>> lambda = Callee::caller;
        Show.line("caller", Callee.caller(), lambda.get(), Callee.class.getDeclaredMethod("caller").invoke(null),
                lookup.findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invoke());
        Show.line("forName", Class.class.getMethod("forName", String.class).invoke(null, "StackWalking"),
                lookup.findStatic(Class.class, "forName", MethodType.methodType(Class.class, String.class))
                .invoke("StackWalking"));
        Show.line("lookup", MethodHandles.class.getMethod("lookup").invoke(null));
        Show.thrownClass("no caller", () -> StackWalker.getInstance().getCallerClass());
    }
}
