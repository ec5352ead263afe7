import java.util.List;

/** Two loaders must agree on the classes in a descriptor that they share (JVMS 5.3.4). */
public class LoaderConstraints {
    public static class Token {}

    public static class Shared {
        public static Token field = new Token();

        public static Token make() {
            return field;
        }

        public void take(Token token) {}
    }

    public static class CallsMethod implements Runnable {
        @Override
        public void run() {
            new Token();
            Shared.make();
        }
    }

    public static class ReadsField implements Runnable {
        @Override
        public void run() {
            new Token();
            System.out.println(Shared.field == null);
        }
    }

    public static class LoadsAfterwards implements Runnable {
        @Override
        public void run() {
            Shared.make();
            System.out.println("the constraint is recorded");
            new Token();
        }
    }

    public static class Overrides extends Shared implements Runnable {
        @Override
        public void take(Token token) {}

        @Override
        public void run() {
            new Token();
        }
    }

    public static void main(String[] args) {
        Shared.make();
        for (String name : List.of("CallsMethod", "ReadsField", "LoadsAfterwards", "Overrides")) {
            String user = "LoaderConstraints$" + name;
            BytesLoader loader = new BytesLoader("child", user, "LoaderConstraints$Token");
            Show.thrownClass(name, () -> ((Runnable) loader.loadClass(user).getConstructor().newInstance()).run());
        }
    }
}
