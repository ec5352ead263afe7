package one;

public class Base {
    public static class Opened extends Base {
        @Override
        public String local() {
            return "Opened";
        }
    }

    String local() {
        return "Base";
    }

    protected String guarded() {
        return "Base";
    }

    public String callLocal() {
        return local();
    }

    public String callGuarded() {
        return guarded();
    }
}
