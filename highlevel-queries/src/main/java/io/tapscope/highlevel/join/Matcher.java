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
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import org.jspecify.annotations.Nullable;

/** Finds the matches of one left row after another, and writes what the kind of join asks for, in that order. */
final class Matcher {
    /** A semi or anti join stops at its first match, so it tests few candidates at a time. */
    private static final int CANDIDATES_OF_EXISTENCE = 4;

    private final JoinKind kind;
    private final RightRows right;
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
    private final @Nullable Limit until;
    private final @Nullable Limit since;
    private final boolean leftIsSorted;
    private final boolean rightIsSorted;

    /** A column of each side, whose values bound the matches. */
    private record Limit(Slot leftSlot, RowOrder.Part left, RowOrder.Part right) {
        static @Nullable Limit of(JoinCode code, int leftColumn, int rightColumn) {
            if (leftColumn == JoinCode.ABSENT) {
                return null;
            }
            Slot left = new Layout(code.left().schema()).slot(leftColumn);
            Slot right = new Layout(code.right().schema()).slot(rightColumn);
            return new Limit(left, RowOrder.Part.of(left, 0, false), RowOrder.Part.of(right, 0, false));
        }

        int compare(long rightRow, long leftRow) {
            return Long.compareUnsigned(right.rank(rightRow), left.rank(leftRow));
        }
    }

    Matcher(JoinCode code, RightRows right, NodeContext context) {
        Layout left = new Layout(code.left().schema());
        Layout pair = new Layout(code.left().schema().followedBy(code.right().schema()));
        this.right = right;
        kind = code.kind();
        grouper = code.grouper();
        condition = new Selection(code.pair(), context);
        stateStrings = new StringArena(context.allocator());
        output = new RowWriter(code.output(), context.allocator(), batch -> {
            context.output().accept(batch);
            stateStrings.clear();
        });
        leftBytes = left.rowBytes();
        pairBytes = pair.rowBytes();
        outputBytes = new Layout(code.output()).rowBytes();
        pairs = new TupleBatch(pair);
        pairRows = context.allocator().allocate((long) Batch.CAPACITY * pairBytes);
        candidatesAtOnce = isAboutExistence() ? CANDIDATES_OF_EXISTENCE : Batch.CAPACITY;
        hash = code.left().hash() == JoinCode.ABSENT
                ? null
                : left.slot(code.left().hash()).lane(0);
        until = Limit.of(code, code.left().until(), code.right().until());
        since = Limit.of(code, code.left().since(), code.right().since());
        leftIsSorted = code.left().sorted();
        rightIsSorted = code.right().sorted();
    }

    /** Whether a bound of this left row is NULL, so that nothing can match it. */
    boolean isHopeless(long left) {
        return (until != null && until.leftSlot.isNull(left)) || (since != null && since.leftSlot.isNull(left));
    }

    /** The right rows must be {@link RightRows#link linked}, and no row may move before {@link #flush}. */
    void match(long left) {
        long states = kind == JoinKind.GROUP ? write(left, leftBytes) + leftBytes : 0;
        long key = hash == null ? 0 : hash.read(left);
        boolean matched = false;
        int count = 0;
        for (int next = isHopeless(left) ? RightRows.NONE : firstAlive(key, left);
                next != RightRows.NONE && !(matched && isAboutExistence());
                next = right.next(next)) {
            long row = right.queue.row(next);
            if (rightIsSorted && until != null && until.compare(row, left) > 0) {
                break;
            }
            if (right.mayHaveKey(next, key)) {
                long pair = pairRows + (long) count++ * pairBytes;
                Memory.copyRow(left, pair, leftBytes);
                Memory.copyRow(row, pair + leftBytes, pairBytes - leftBytes);
            }
            if (count == candidatesAtOnce) {
                matched |= test(count, states);
                count = 0;
            }
        }
        matched |= count > 0 && test(count, states);
        if (grouper != null) {
            grouper.seal(states, stateStrings, true);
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
    private int firstAlive(long key, long left) {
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

    private boolean test(int count, long states) {
        if (!condition.run(pairs.wrap(pairRows, count), 0, count)) {
            return false;
        }
        TupleBatch passed = condition.result(0);
        for (int i = 0; i < passed.size() && !isAboutExistence(); i++) {
            if (grouper != null) {
                grouper.combine(states, passed.row(i), stateStrings);
            } else {
                write(pairs.row(condition.source(i)), pairBytes);
            }
        }
        return true;
    }

    /** What the given bytes leave of the row is NULL. */
    private long write(long from, int bytes) {
        long row = output.next();
        Memory.copyRow(from, row, bytes);
        Memory.zeroRow(row + bytes, outputBytes - bytes);
        return row;
    }

    private boolean isAboutExistence() {
        return kind == JoinKind.SEMI || kind == JoinKind.ANTI;
    }
}
