package two;

public class Stranger extends one.Base {
    public static class OfOpened extends Opened {
        @Override
        public String local() {
            return "OfOpened";
        }
    }

    String local() {
        return "Stranger";
    }

    @Override
    protected String guarded() {
        return "Stranger>".concat(super.guarded());
    }

    public String callOwn() {
        return local();
    }
}
