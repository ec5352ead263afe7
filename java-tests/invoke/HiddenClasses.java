import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** Hidden classes: names, class data, nests and stack traces. */
public class HiddenClasses {
    private static String secret = "the host's secret";

    static class Template implements Callable<Object> {
        static int instances;

        Template() {
            instances++;
        }

        @Override
        public Object call() throws IllegalAccessException {
            Object data = MethodHandles.classData(MethodHandles.lookup(), "_", Object.class);
            return Arrays.asList(instances, data, Template.class == getClass(),
                    new Throwable().getStackTrace()[0].getClassName(), secret);
        }
    }

    /** As a hidden class it is no Impostor, so it must not pass for one. */
    static class Impostor {
        Impostor self() {
            return this;
        }
    }

    public static void main(String[] args) throws Throwable {
        byte[] bytes = BytesLoader.bytesOf("HiddenClasses$Template");
        MethodHandles.Lookup host = MethodHandles.lookup();
        for (MethodHandles.Lookup lookup : List.of(
                host.defineHiddenClass(bytes, false, MethodHandles.Lookup.ClassOption.NESTMATE),
                host.defineHiddenClassWithClassData(bytes, "data", true, MethodHandles.Lookup.ClassOption.NESTMATE,
                MethodHandles.Lookup.ClassOption.STRONG),
                host.defineHiddenClass(bytes, true))) {
            Class<?> hidden = lookup.lookupClass();
            Show.line("class", hidden.isHidden(), hidden.getName().matches("HiddenClasses\\$Template/0x\\p{XDigit}+"),
                    hidden.getCanonicalName(), hidden.getNestHost() == HiddenClasses.class, hidden.arrayType().getName()
                    .startsWith("[LHiddenClasses$Template/0x"));
            Callable<?> instance = (Callable<?>) lookup.findConstructor(hidden, MethodType.methodType(void.class))
                    .invoke();
            Show.thrownClass("call", () -> Show.line("result", instance.call()));
            Show.thrownClass("by name", () -> Class.forName(hidden.getName()));
        }
        Show.line("the ordinary class is apart", Template.instances);
        Show.thrownClass("impostor", () -> host.defineHiddenClass(BytesLoader.bytesOf("HiddenClasses$Impostor"), true));
        Show.thrownClass("defined twice", () -> host.defineClass(bytes));
    }
}
