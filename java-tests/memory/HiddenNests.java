import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.ref.WeakReference;

/** A hidden class keeps the hidden host of its nest loaded. */
public class HiddenNests {
    static class Blank {}

    static Class<?> member;

    static WeakReference<Class<?>> defineNest() throws Exception {
        byte[] bytes = BytesLoader.bytesOf("HiddenNests$Blank");
        Lookup host = MethodHandles.lookup().defineHiddenClass(bytes, true);
        member = host.defineHiddenClass(bytes, true, Lookup.ClassOption.NESTMATE).lookupClass();
        return new WeakReference<>(host.lookupClass());
    }

    public static void main(String[] args) throws Exception {
        WeakReference<Class<?>> host = defineNest();
        System.gc();
        Show.line("the host is loaded", host.get() != null);
        Show.line("it is still the host", member.getNestHost() == host.get());
    }
}
