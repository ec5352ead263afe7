import java.util.HashSet;
import java.util.Set;

/** Records and pattern switches: symbolic differentiation. */
public class Derivatives {
    static final int SIZE = 300;

    sealed interface Term {}
    record Constant(int value) implements Term {}
    record Variable(String name) implements Term {}
    record Sum(Term left, Term right) implements Term {}
    record Product(Term left, Term right) implements Term {}

    static Term derive(Term term) {
        return switch (term) {
            case Constant c -> new Constant(0);
            case Variable(String name) -> new Constant(name.equals("x") ? 1 : 0);
            case Sum(Term a, Term b) -> simplify(new Sum(derive(a), derive(b)));
            case Product(Term a, Term b) ->
                    simplify(new Sum(simplify(new Product(derive(a), b)), simplify(new Product(a, derive(b)))));
        };
    }

    static Term simplify(Term term) {
        return switch (term) {
            case Sum(Constant(int a), Constant(int b)) -> new Constant(a + b);
            case Sum(Constant(int a), Term b) when a == 0 -> b;
            case Sum(Term a, Term b) when a.equals(b) -> new Product(new Constant(2), a);
            case Product(Constant(int a), Term b) when a == 0 || a == 1 -> a == 0 ? new Constant(0) : b;
            case Product(Term a, Constant(int b)) when b == 0 || b == 1 -> b == 0 ? new Constant(0) : a;
            default -> term;
        };
    }

    public static void main(String[] args) {
        Set<Term> results = new HashSet<>();
        for (int i = 0; i < SIZE; i++) {
            Term term = new Variable("y");
            for (int power = 1; power <= 7; power++) {
                term = new Product(term, new Sum(new Variable("x"), new Constant(power + i % 10)));
            }
            results.add(derive(derive(derive(term))));
        }
        System.out.println(results.size() + " " + results.hashCode());
    }
}
