import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;

/** Reflection and method handles: objects to maps and back, by annotations. */
public class ObjectMapper {
    static final int SIZE = 40_000;

    @Retention(RetentionPolicy.RUNTIME)
    @interface Column {
        String value();
    }

    public static class Customer {
        @Column("id") long id;
        @Column("name") String name;
        @Column("credit") double credit;

        public Customer() {}

        public double charge(int amount) {
            return credit -= amount;
        }
    }

    static Map<String, Object> toRow(Object object) throws IllegalAccessException {
        Map<String, Object> row = new HashMap<>();
        for (Field field : object.getClass().getDeclaredFields()) {
            row.put(field.getAnnotation(Column.class).value(), field.get(object));
        }
        return row;
    }

    static <T> T fromRow(Class<T> type, Map<String, MethodHandle> setters, Map<String, Object> row) throws Throwable {
        T object = type.getConstructor().newInstance();
        for (Map.Entry<String, Object> column : row.entrySet()) {
            setters.get(column.getKey()).invoke(object, column.getValue());
        }
        return object;
    }

    public static void main(String[] args) throws Throwable {
        Map<String, MethodHandle> setters = new HashMap<>();
        for (Field field : Customer.class.getDeclaredFields()) {
            setters.put(field.getAnnotation(Column.class).value(), MethodHandles.lookup().unreflectSetter(field));
        }
        Method charge = Customer.class.getMethod("charge", int.class);
        MethodHandle refund = MethodHandles.insertArguments(MethodHandles.lookup().unreflect(charge), 1, -3);
        Customer customer = new Customer();
        double sum = 0;
        for (int i = 0; i < SIZE; i++) {
            customer = fromRow(Customer.class, setters, toRow(customer));
            customer.id++;
            sum += (Double) charge.invoke(customer, i % 10) + (double) refund.invokeExact(customer);
        }
        System.out.println(customer.id + " " + sum);
    }
}
