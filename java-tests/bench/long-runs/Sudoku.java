import java.util.Random;

/** A backtracking search on arrays: makes puzzles by emptying cells for as long as the solution stays unique. */
public class Sudoku {
    static final int PUZZLES = 115;

    private final int[][] grid = new int[9][9];
    private final boolean[][] inRow = new boolean[9][10];
    private final boolean[][] inColumn = new boolean[9][10];
    private final boolean[][] inBox = new boolean[9][10];
    private long nodes;

    boolean fits(int row, int column, int digit) {
        return !inRow[row][digit] && !inColumn[column][digit] && !inBox[row / 3 * 3 + column / 3][digit];
    }

    void mark(int row, int column, int digit, boolean used) {
        grid[row][column] = used ? digit : 0;
        inRow[row][digit] = used;
        inColumn[column][digit] = used;
        inBox[row / 3 * 3 + column / 3][digit] = used;
    }

    boolean fill(int cell, Random random) {
        if (cell == 81) {
            return true;
        }
        int first = random.nextInt(9);
        for (int i = 0; i < 9; i++) {
            int digit = (first + i) % 9 + 1;
            if (fits(cell / 9, cell % 9, digit)) {
                mark(cell / 9, cell % 9, digit, true);
                if (fill(cell + 1, random)) {
                    return true;
                }
                mark(cell / 9, cell % 9, digit, false);
            }
        }
        return false;
    }

    /** Counts solutions up to a limit, always trying the cell with the fewest candidates. */
    int solutions(int limit) {
        nodes++;
        int bestRow = -1;
        int bestColumn = -1;
        int fewest = 10;
        for (int row = 0; row < 9 && fewest > 1; row++) {
            for (int column = 0; column < 9; column++) {
                if (grid[row][column] != 0) {
                    continue;
                }
                int candidates = 0;
                for (int digit = 1; digit <= 9; digit++) {
                    if (fits(row, column, digit)) {
                        candidates++;
                    }
                }
                if (candidates < fewest) {
                    fewest = candidates;
                    bestRow = row;
                    bestColumn = column;
                }
            }
        }
        if (bestRow < 0) {
            return 1;
        }
        int found = 0;
        for (int digit = 1; digit <= 9 && found < limit; digit++) {
            if (fits(bestRow, bestColumn, digit)) {
                mark(bestRow, bestColumn, digit, true);
                found += solutions(limit - found);
                mark(bestRow, bestColumn, digit, false);
            }
        }
        return found;
    }

    int removeClues(Random random) {
        int clues = 81;
        int start = random.nextInt(81);
        for (int i = 0; i < 81; i++) {
            int cell = (start + i * 37) % 81;
            int digit = grid[cell / 9][cell % 9];
            mark(cell / 9, cell % 9, digit, false);
            if (solutions(2) == 1) {
                clues--;
            } else {
                mark(cell / 9, cell % 9, digit, true);
            }
        }
        return clues;
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        long clues = 0;
        long nodes = 0;
        for (int i = 0; i < PUZZLES; i++) {
            Sudoku puzzle = new Sudoku();
            puzzle.fill(0, random);
            clues += puzzle.removeClues(random);
            nodes += puzzle.nodes;
        }
        System.out.println(clues + " clues, " + nodes + " nodes");
    }
}
