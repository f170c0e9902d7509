package io.tapscope.highlevel.join;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.TupleBatch;
import org.jspecify.annotations.Nullable;

/** Finds the matches of one left row after another, and writes what the kind of join asks for, in that order. */
final class Matcher {
    /** A semi or anti join stops at its first match, so it tests few candidates at a time. */
    private static final int CANDIDATES_OF_EXISTENCE = 4;

    private static final int MOST_STATE_STRING_BYTES = 32 << 10;

    private final JoinKind kind;
    private final Selection condition;
    private final @Nullable Grouper grouper;
    private final StringArena stateStrings;
    private final RowWriter output;
    private final TupleBatch pairs;
    private final long pairRows;
    private final int candidatesAtOnce;
    private final int leftBytes;
    private final int pairBytes;
    private final int outputBytes;
    private final @Nullable Lane hash;
    private final @Nullable PairedColumn until;
    private final @Nullable PairedColumn since;
    private final boolean leftIsSorted;
    private final boolean rightIsSorted;
    private final boolean rightHasStrings;

    // The left row at hand, and how far its search has come.
    private long left;
    private long states;
    private int candidates;
    private boolean matched;

    Matcher(JoinCode code, NodeContext context) {
        Layout leftLayout = new Layout(code.left().schema());
        Layout pair = new Layout(code.left().schema().followedBy(code.right().schema()));
        kind = code.kind();
        grouper = code.grouper();
        condition = new Selection(code.pair(), context);
        stateStrings = new StringArena(context.allocator());
        output = new RowWriter(code.output(), context.allocator(), batch -> {
            context.output().accept(batch);
            stateStrings.clear();
        });
        leftBytes = leftLayout.rowBytes();
        pairBytes = pair.rowBytes();
        outputBytes = new Layout(code.output()).rowBytes();
        pairs = new TupleBatch(pair);
        pairRows = context.allocator().allocate((long) Batch.CAPACITY * pairBytes);
        candidatesAtOnce = isAboutExistence() ? CANDIDATES_OF_EXISTENCE : Batch.CAPACITY;
        hash = code.left().hash() == JoinCode.ABSENT
                ? null
                : leftLayout.slot(code.left().hash()).lane(0);
        until = PairedColumn.of(code, JoinCode.Side::until);
        since = PairedColumn.of(code, JoinCode.Side::since);
        leftIsSorted = code.left().sorted();
        rightIsSorted = code.right().sorted();
        rightHasStrings = new Layout(code.right().schema()).hasStrings();
    }

    /** Whether a bound of this left row is NULL, so that nothing can match it. */
    boolean isHopeless(long row) {
        return (until != null && until.leftSlot().isNull(row))
                || (since != null && since.leftSlot().isNull(row));
    }

    /** The right rows must be {@link RightRows#link linked}, and no row may move before {@link #flush}. */
    void match(long leftRow, RightRows right) {
        begin(leftRow);
        search(right);
        end();
    }

    /** Starts on a left row. Its candidates follow, oldest first, and then {@link #end}. */
    void begin(long leftRow) {
        left = leftRow;
        states = kind == JoinKind.GROUP ? write(left, leftBytes) + leftBytes : 0;
        matched = false;
    }

    /** Offers those of these rows that may match. */
    void search(RightRows right) {
        long key = hash == null ? 0 : hash.read(left);
        for (int next = isHopeless(left) || isSettled() ? RightRows.NONE : firstAlive(right, key);
                next != RightRows.NONE;
                next = right.next(next)) {
            long row = right.queue.row(next);
            if ((rightIsSorted && until != null && until.compare(row, left) > 0)
                    || (right.mayHaveKey(next, key) && !offer(row))) {
                break;
            }
        }
    }

    /** Takes a candidate, and says whether more can matter. */
    boolean offer(long right) {
        long pair = pairRows + (long) candidates++ * pairBytes;
        Memory.copyRow(left, pair, leftBytes);
        Memory.copyRow(right, pair + leftBytes, pairBytes - leftBytes);
        if (candidates == candidatesAtOnce) {
            testCandidates();
        }
        return !isSettled();
    }

    /** Finishes with the strings of the right rows so far, which may then move. */
    void letGoOfRightRows() {
        if (rightHasStrings) {
            testCandidates();
            if (kind.givesRightColumns()) {
                flush();
            }
        }
    }

    void end() {
        testCandidates();
        if (grouper != null) {
            grouper.seal(states, stateStrings, true);
            if (stateStrings.usedBytes() > MOST_STATE_STRING_BYTES) {
                flush();
            }
        } else if (matched ? kind == JoinKind.SEMI : kind == JoinKind.LEFT || kind == JoinKind.ANTI) {
            write(left, leftBytes);
        }
    }

    void flush() {
        output.flush();
    }

    void follow(Command command) {
        condition.follow(command);
    }

    /**
     * What is too old for this left row is too old for all later ones, so a busy key is not searched again and again.
     */
    private int firstAlive(RightRows right, long key) {
        int first = right.first(key);
        int alive = first;
        while (alive != RightRows.NONE
                && (alive < right.queue.head()
                        || (leftIsSorted && since != null && since.compare(right.queue.row(alive), left) < 0))) {
            alive = right.next(alive);
        }
        if (alive != first) {
            right.skipTo(key, alive);
        }
        return alive;
    }

    private void testCandidates() {
        int count = candidates;
        candidates = 0;
        if (count == 0 || !condition.run(pairs.wrap(pairRows, count), 0, count)) {
            return;
        }
        matched = true;
        TupleBatch passed = condition.result(0);
        for (int i = 0; i < passed.size() && !isAboutExistence(); i++) {
            if (grouper != null) {
                grouper.combine(states, passed.row(i), stateStrings);
            } else {
                write(pairs.row(condition.source(i)), pairBytes);
            }
        }
    }

    /** What the given bytes leave of the row is NULL. */
    private long write(long from, int bytes) {
        long row = output.next();
        Memory.copyRow(from, row, bytes);
        Memory.zeroRow(row + bytes, outputBytes - bytes);
        return row;
    }

    private boolean isSettled() {
        return matched && isAboutExistence();
    }

    private boolean isAboutExistence() {
        return kind == JoinKind.SEMI || kind == JoinKind.ANTI;
    }
}
