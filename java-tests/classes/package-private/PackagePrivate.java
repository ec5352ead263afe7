import one.Base;
import two.Stranger;

/** A package-private method is overridden only from its own package, or through a method that is (JVMS 5.4.5). */
public class PackagePrivate {
    public static void main(String[] args) {
        for (Base base : new Base[] {new Base(), new Stranger(), new one.Returned(), new Base.Opened(),
                new Stranger.OfOpened()}) {
            Show.line(base.getClass().getName(), base.callLocal(), base.callGuarded(), base instanceof Stranger s
                    ? s.callOwn() : "-");
        }
    }
}
