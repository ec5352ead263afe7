import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Parsing: a lexer and a precedence parser for a query language, and a printer whose output is parsed again. */
public class QueryParser {
    static final int ROUNDS = 90;
    static final Set<String> KEYWORDS = Set.of("select", "from", "where", "and", "or", "not");
    static final Map<String, Integer> PRECEDENCE =
        Map.of("or", 1, "and", 2, "=", 3, "<", 3, ">=", 3, "+", 4, "-", 4, "*", 5, "/", 5);

    enum Kind { NAME, KEYWORD, NUMBER, TEXT, SYMBOL, END }

    record Token(Kind kind, String text, int position) {}

    interface Node {
        void print(StringBuilder out);
    }

    record Atom(Token token) implements Node {
        @Override
        public void print(StringBuilder out) {
            String quote = token.kind == Kind.TEXT ? "'" : "";
            out.append(quote).append(token.text).append(quote);
        }
    }

    record Binary(Node left, String operator, Node right) implements Node {
        @Override
        public void print(StringBuilder out) {
            left.print(out.append('('));
            right.print(out.append(' ').append(operator).append(' '));
            out.append(')');
        }
    }

    record Call(String name, List<Node> arguments) implements Node {
        @Override
        public void print(StringBuilder out) {
            printAll(arguments, out.append(name).append('('));
            out.append(')');
        }
    }

    record Select(List<Node> columns, String table, Node condition) implements Node {
        @Override
        public void print(StringBuilder out) {
            printAll(columns, out.append("select "));
            condition.print(out.append(" from ").append(table).append(" where "));
        }
    }

    static void printAll(List<Node> nodes, StringBuilder out) {
        String separator = "";
        for (Node node : nodes) {
            node.print(out.append(separator));
            separator = ", ";
        }
    }

    private final String source;
    private int position;
    private Token current;

    QueryParser(String source) {
        this.source = source;
        current = scan();
    }

    private char peek() {
        return position < source.length() ? source.charAt(position) : 0;
    }

    private Token scan() {
        while (Character.isWhitespace(peek())) {
            position++;
        }
        int start = position;
        char first = peek();
        position++;
        if (Character.isLetter(first)) {
            while (Character.isLetterOrDigit(peek()) || peek() == '_') {
                position++;
            }
            String word = source.substring(start, position);
            return new Token(KEYWORDS.contains(word) ? Kind.KEYWORD : Kind.NAME, word, start);
        }
        switch (first) {
            case 0:
                return new Token(Kind.END, "", start);
            case '\'':
                position = source.indexOf('\'', position) + 1;
                return new Token(Kind.TEXT, source.substring(start + 1, position - 1), start);
            case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
                while (Character.isDigit(peek()) || peek() == '.') {
                    position++;
                }
                return new Token(Kind.NUMBER, source.substring(start, position), start);
            default:
                position += first == '>' && peek() == '=' ? 1 : 0;
                return new Token(Kind.SYMBOL, source.substring(start, position), start);
        }
    }

    private Token next() {
        Token token = current;
        current = scan();
        return token;
    }

    private boolean accept(String text) {
        boolean matches = current.kind != Kind.TEXT && current.text.equals(text);
        if (matches) {
            next();
        }
        return matches;
    }

    private void expect(String text) {
        if (!accept(text)) {
            throw new IllegalStateException("expected " + text + " at " + current.position);
        }
    }

    private List<Node> list() {
        List<Node> nodes = new ArrayList<>();
        do {
            nodes.add(expression(1));
        } while (accept(","));
        return nodes;
    }

    private Node primary() {
        if (accept("(")) {
            Node inner = expression(1);
            expect(")");
            return inner;
        }
        Token token = next();
        if (token.kind == Kind.NAME && accept("(")) {
            Node call = new Call(token.text, list());
            expect(")");
            return call;
        }
        return new Atom(token);
    }

    private Node expression(int least) {
        Node left = primary();
        for (int level; (level = PRECEDENCE.getOrDefault(current.text, 0)) >= least; ) {
            left = new Binary(left, next().text, expression(level + 1));
        }
        return left;
    }

    Node select() {
        expect("select");
        List<Node> columns = list();
        expect("from");
        String table = next().text;
        expect("where");
        return new Select(columns, table, expression(1));
    }

    static String randomExpression(Random random, int depth) {
        String[] operators = {"or", "and", "=", "<", ">=", "+", "-", "*", "/"};
        return switch (random.nextInt(depth == 0 ? 3 : 9)) {
            case 0 -> "column_" + random.nextInt(40);
            case 1 -> random.nextInt(1000) + ".5";
            case 2 -> "'item " + random.nextInt(100) + "'";
            case 3 -> "max(" + randomExpression(random, depth - 1) + ", " + randomExpression(random, depth - 1) + ")";
            default -> randomExpression(random, depth - 1) + " " + operators[random.nextInt(operators.length)] + " "
                + randomExpression(random, depth - 1);
        };
    }

    static String normalize(String query) {
        StringBuilder out = new StringBuilder();
        new QueryParser(query).select().print(out);
        return out.toString();
    }

    public static void main(String[] args) {
        Random random = new Random(3);
        List<String> queries = new ArrayList<>();
        for (int i = 0; i < 2000; i++) {
            queries.add("select " + randomExpression(random, 2) + " from orders where " + randomExpression(random, 5));
        }
        long length = 0;
        for (int round = 0; round < ROUNDS; round++) {
            for (String query : queries) {
                String normal = normalize(query);
                if (!normal.equals(normalize(normal))) {
                    throw new AssertionError(query);
                }
                length += normal.length();
            }
        }
        System.out.println(length);
    }
}
