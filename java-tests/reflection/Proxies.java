import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Dynamic proxies. */
public class Proxies {
    interface Service {
        long add(int a, double b);

        void fail(Throwable thrown) throws IOException;

        default String twice() {
            return "twice " + add(1, 1);
        }
    }

    public static void main(String[] args) {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "add" -> (Integer) arguments[0] == 0 ? null : (Object) (long) ((Integer) arguments[0]
                    + (Double) arguments[1]);
            case "fail" -> throw (Throwable) arguments[0];
            case "twice" -> InvocationHandler.invokeDefault(proxy, method);
            default -> method.getName();
        };
        Service service = (Service) Proxy.newProxyInstance(Service.class.getClassLoader(),
                new Class<?>[] {Service.class, Supplier.class}, handler);
        Show.line("calls", service.add(2, 3.5), service.twice(), service, ((Supplier<?>) service).get(),
                Proxy.isProxyClass(service.getClass()));
        Show.thrown("declared", () -> service.fail(new IOException()));
        Show.thrown("undeclared", () -> service.fail(new Exception()));
        Show.thrownClass("null result", () -> service.add(0, 0));
        Show.thrownClass("wrong result", () -> service.hashCode());
        Object open = Proxy.newProxyInstance(null, new Class<?>[] {Callable.class}, handler);
        Show.value("boot loader", () -> ((Callable<?>) open).call() + " " + open.getClass().getModule().isNamed());
        Show.line("packages", List.of(Package.getPackages()).contains(Object.class.getPackage()));
    }
}
