import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Objects and maps: a spreadsheet whose formulas are evaluated on demand, and forgotten when their inputs change. */
public class Spreadsheet {
    static final int EDITS = 6000;
    static final int COLUMNS = 12;
    static final int ROWS = 120;

    record Address(int column, int row) {}

    interface Formula {
        long evaluate(Spreadsheet sheet);

        List<Address> inputs();
    }

    record Constant(long value) implements Formula {
        @Override
        public long evaluate(Spreadsheet sheet) {
            return value;
        }

        @Override
        public List<Address> inputs() {
            return List.of();
        }
    }

    record Sum(List<Address> inputs) implements Formula {
        @Override
        public long evaluate(Spreadsheet sheet) {
            long sum = 0;
            for (Address input : inputs) {
                sum += sheet.valueAt(input);
            }
            return sum % 100_003;
        }
    }

    record Choice(Address condition, Address ifEven, Address ifOdd) implements Formula {
        @Override
        public long evaluate(Spreadsheet sheet) {
            return sheet.valueAt(sheet.valueAt(condition) % 2 == 0 ? ifEven : ifOdd);
        }

        @Override
        public List<Address> inputs() {
            return List.of(condition, ifEven, ifOdd);
        }
    }

    static final class Cell {
        final List<Cell> dependents = new ArrayList<>();
        Formula formula = new Constant(0);
        Optional<Long> value = Optional.empty();
    }

    private final Map<Address, Cell> cells = new HashMap<>();

    Cell cellAt(Address address) {
        return cells.computeIfAbsent(address, absent -> new Cell());
    }

    long valueAt(Address address) {
        Cell cell = cellAt(address);
        if (cell.value.isEmpty()) {
            cell.value = Optional.of(cell.formula.evaluate(this));
        }
        return cell.value.get();
    }

    void set(Address address, Formula formula) {
        Cell cell = cellAt(address);
        cell.formula.inputs().forEach(input -> cellAt(input).dependents.remove(cell));
        formula.inputs().forEach(input -> cellAt(input).dependents.add(cell));
        cell.formula = formula;
        Deque<Cell> stale = new ArrayDeque<>(List.of(cell));
        while (!stale.isEmpty()) {
            Cell next = stale.pop();
            if (next.value.isPresent()) {
                next.value = Optional.empty();
                next.dependents.forEach(stale::push);
            }
        }
    }

    String render(int row) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < COLUMNS; column++) {
            String text = Long.toString(valueAt(new Address(column, row)));
            line.append(" ".repeat(8 - text.length())).append(text);
        }
        return line.toString();
    }

    static Formula randomFormula(Random random, int row) {
        if (row == 0 || random.nextInt(12) == 0) {
            return new Constant(random.nextInt(1000));
        }
        List<Address> above = new ArrayList<>();
        for (int count = 3 + random.nextInt(4); count > 0; count--) {
            above.add(new Address(random.nextInt(COLUMNS), Math.max(0, row - 1 - random.nextInt(3))));
        }
        return random.nextInt(4) == 0 ? new Choice(above.get(0), above.get(1), above.get(2)) : new Sum(above);
    }

    public static void main(String[] args) {
        Random random = new Random(12);
        Spreadsheet sheet = new Spreadsheet();
        for (int cell = 0; cell < ROWS * COLUMNS; cell++) {
            sheet.set(new Address(cell % COLUMNS, cell / COLUMNS), randomFormula(random, cell / COLUMNS));
        }
        int checksum = 0;
        for (int edit = 0; edit < EDITS; edit++) {
            int row = random.nextInt(ROWS);
            sheet.set(new Address(random.nextInt(COLUMNS), row), randomFormula(random, row));
            for (int shown = ROWS - 10; shown < ROWS; shown++) {
                checksum = 31 * checksum + sheet.render(shown).hashCode();
            }
        }
        System.out.println(checksum);
    }
}
