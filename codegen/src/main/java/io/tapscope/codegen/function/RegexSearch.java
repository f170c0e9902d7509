package io.tapscope.codegen.function;

import io.tapscope.registry.memory.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.IntArrayList;

/**
 * Tells whether a pattern matches anywhere, with one table look-up for each byte. This is RE2's lazy DFA, which RE2/J
 * lacks: a state is made when the text first leads to it, and all are dropped when there are too many, so both the
 * memory and the time for each byte are bounded.
 */
final class RegexSearch {
    private static final int MAX_STATES = 1024;
    private static final int END = 256;
    private static final int COLUMNS = END + 1;

    // A table entry is the start of the next state's row, or one of these.
    private static final int UNKNOWN = -1;
    private static final int MATCHED = -2;
    private static final int HOPELESS = -3;

    private static final int AFTER_NOTHING = -1;
    private static final int WORD_ASSERTIONS = RegexProgram.WORD_BOUNDARY | RegexProgram.NO_WORD_BOUNDARY;

    private final RegexProgram program;
    private final int assertions;
    private final boolean anchored;
    private final List<State> states = new ArrayList<>();
    private final Map<State, Integer> rows = new HashMap<>();
    private int[] table = new int[COLUMNS];

    /**
     * Where the attempts that began earlier stand.
     *
     * @param previous a byte that is like the last one to all assertions of the pattern
     */
    private record State(BitSet places, int previous) {}

    RegexSearch(RegexProgram program) {
        this.program = program;
        assertions = program.instructions().stream()
                .mapToInt(instruction -> instruction instanceof RegexProgram.Branch branch ? branch.needs() : 0)
                .reduce(0, (a, b) -> a | b);
        anchored = reach(new BitSet(), ~RegexProgram.BEGIN_TEXT).stream()
                .allMatch(place -> program.instructions().get(place) instanceof RegexProgram.Branch);
        rowOf(new State(new BitSet(), AFTER_NOTHING));
    }

    boolean find(long text, long length) {
        int row = 0;
        for (long at = text, end = text + length; at < end; at++) {
            int next = table[row + Memory.u8(at)];
            // Most bytes leave the state as it is. As a branch, that does not make one look-up wait for the last.
            if (next != row) {
                row = next == UNKNOWN ? learn(row, Memory.u8(at)) : next;
                if (row < 0) {
                    return row == MATCHED;
                }
            }
        }
        return (table[row + END] == UNKNOWN ? learn(row, END) : table[row + END]) == MATCHED;
    }

    private int learn(int row, int value) {
        State from = states.get(row / COLUMNS);
        if (states.size() >= MAX_STATES) {
            states.clear();
            rows.clear();
            rowOf(new State(new BitSet(), AFTER_NOTHING));
            row = rowOf(from);
        }
        int next = step(from, value);
        table[row + value] = next;
        return next;
    }

    private int step(State from, int value) {
        BitSet reached = reach(from.places, context(from.previous, value));
        BitSet places = new BitSet();
        for (int place = reached.nextSetBit(0); place >= 0; place = reached.nextSetBit(place + 1)) {
            RegexProgram.Instruction instruction = program.instructions().get(place);
            if (instruction instanceof RegexProgram.Accept) {
                return MATCHED;
            }
            if (instruction instanceof RegexProgram.Read read && read.bytes().get(value)) {
                places.set(read.next());
            }
        }
        if (value == END || (anchored && places.isEmpty())) {
            return HOPELESS;
        }
        boolean lineEnd = value == '\n' && (assertions & RegexProgram.BEGIN_LINE) != 0;
        return rowOf(
                new State(places, lineEnd ? '\n' : isWord(value) && (assertions & WORD_ASSERTIONS) != 0 ? 'a' : ' '));
    }

    /** All that these places, and a new attempt, lead to without reading. */
    private BitSet reach(BitSet places, int context) {
        BitSet reached = new BitSet();
        IntArrayList pending = new IntArrayList();
        pending.addInt(program.start());
        for (int place = places.nextSetBit(0); place >= 0; place = places.nextSetBit(place + 1)) {
            pending.addInt(place);
        }
        while (!pending.isEmpty()) {
            int place = pending.popInt();
            if (!reached.get(place)
                    && program.instructions().get(place) instanceof RegexProgram.Branch branch
                    && (branch.needs() & ~context) == 0) {
                pending.addInt(branch.next());
                pending.addInt(branch.other());
            }
            reached.set(place);
        }
        return reached;
    }

    private int rowOf(State state) {
        Integer known = rows.get(state);
        if (known != null) {
            return known;
        }
        int row = states.size() * COLUMNS;
        if (row == table.length) {
            table = Arrays.copyOf(table, 2 * table.length);
        }
        Arrays.fill(table, row, row + COLUMNS, UNKNOWN);
        states.add(state);
        rows.put(state, row);
        return row;
    }

    /** The assertions that hold between two bytes. */
    private static int context(int before, int after) {
        int begins = before == AFTER_NOTHING
                ? RegexProgram.BEGIN_TEXT | RegexProgram.BEGIN_LINE
                : before == '\n' ? RegexProgram.BEGIN_LINE : 0;
        int ends = after == END
                ? RegexProgram.END_TEXT | RegexProgram.END_LINE
                : after == '\n' ? RegexProgram.END_LINE : 0;
        return begins
                | ends
                | (isWord(before) != isWord(after) ? RegexProgram.WORD_BOUNDARY : RegexProgram.NO_WORD_BOUNDARY);
    }

    private static boolean isWord(int value) {
        return value == '_' || (value >= 0 && value < 0x80 && Character.isLetterOrDigit(value));
    }
}
