import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A bytecode-style interpreter: assembles a program for a stack machine, and runs it in a loop around a switch. */
public class StackMachine {
    static final int LIMIT = 42_000;

    enum Op { PUSH, LOAD, STORE, FETCH, PUT, ADD, SUB, MUL, DIV, MOD, LESS, JUMP, JUMP_IF_ZERO, CALL, RETURN, HALT }

    /** Adds up the lengths of the Collatz sequences below a limit, and counts them in memory by their last digit. */
    static final String SOURCE = """
        PUSH 1 STORE 1
        next: LOAD 1 LOAD 0 LESS JUMP_IF_ZERO done
          LOAD 1 CALL length STORE 3
          LOAD 2 LOAD 3 ADD STORE 2
          LOAD 3 PUSH 10 MOD STORE 3
          LOAD 3 LOAD 3 FETCH PUSH 1 ADD PUT
          LOAD 1 PUSH 1 ADD STORE 1 JUMP next
        done: LOAD 2 PUSH 7 FETCH ADD HALT
        length: STORE 0 PUSH 0 STORE 1
        again: PUSH 1 LOAD 0 LESS JUMP_IF_ZERO finished
          LOAD 0 CALL step STORE 0
          LOAD 1 PUSH 1 ADD STORE 1 JUMP again
        finished: LOAD 1 RETURN
        step: STORE 0 LOAD 0 PUSH 2 MOD JUMP_IF_ZERO even
          LOAD 0 PUSH 4 MUL LOAD 0 SUB PUSH 1 ADD RETURN
        even: LOAD 0 PUSH 2 DIV RETURN
        """;

    static final class Frame {
        final long[] locals = new long[4];
        final Frame caller;
        final int returnAddress;

        Frame(Frame caller, int returnAddress) {
            this.caller = caller;
            this.returnAddress = returnAddress;
        }
    }

    private static final Op[] OPS = Op.values();

    private final int[] code;
    private final long[] stack = new long[64];
    private final long[] memory = new long[16];
    private int depth;
    private int counter;

    StackMachine(String source) {
        Map<String, Integer> labels = new HashMap<>();
        List<String> words = new ArrayList<>();
        for (String word : source.trim().split("\\s+")) {
            if (word.endsWith(":")) {
                labels.put(word.substring(0, word.length() - 1), words.size());
            } else {
                words.add(word);
            }
        }
        code = words.stream().mapToInt(word -> labels.containsKey(word) ? labels.get(word)
            : Character.isDigit(word.charAt(0)) ? Integer.parseInt(word) : Op.valueOf(word).ordinal()).toArray();
    }

    private void push(long value) {
        stack[depth++] = value;
    }

    private long pop() {
        return stack[--depth];
    }

    private int operand() {
        return code[counter++];
    }

    long run(long argument) {
        Frame frame = new Frame(null, 0);
        frame.locals[0] = argument;
        while (true) {
            switch (OPS[operand()]) {
                case PUSH -> push(operand());
                case LOAD -> push(frame.locals[operand()]);
                case STORE -> frame.locals[operand()] = pop();
                case FETCH -> push(memory[(int) pop()]);
                case PUT -> {
                    long value = pop();
                    memory[(int) pop()] = value;
                }
                case ADD -> push(pop() + pop());
                case SUB -> push(-pop() + pop());
                case MUL -> push(pop() * pop());
                case DIV -> {
                    long divisor = pop();
                    push(pop() / divisor);
                }
                case MOD -> {
                    long divisor = pop();
                    push(pop() % divisor);
                }
                case LESS -> push(pop() > pop() ? 1 : 0);
                case JUMP -> counter = operand();
                case JUMP_IF_ZERO -> counter = pop() == 0 ? code[counter] : counter + 1;
                case CALL -> {
                    frame = new Frame(frame, counter + 1);
                    counter = code[counter];
                }
                case RETURN -> {
                    counter = frame.returnAddress;
                    frame = frame.caller;
                }
                case HALT -> {
                    return pop();
                }
            }
        }
    }

    public static void main(String[] args) {
        System.out.println(new StackMachine(SOURCE).run(LIMIT));
    }
}
