package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.stream.Stream;

/** Groups rows of keys and states. When a step ends, each group that has changed replaces its row. */
public final class GroupStage extends Stage implements Store {
    // The words of a group that are not those of its states.
    private static final int REPORTED = GroupStates.WORDS;
    private static final int TOUCHED = REPORTED + 1;

    private final KeyedRows groups;
    private final GroupStates states;
    private final Grouper grouper;
    private final RowPool reported;
    private final Words touched;
    private final RowOrder order;
    private final StringArena totalStrings;
    private final long total;
    private final int rowBytes;
    private final boolean hasTotal;

    /** The row that stands for the group of all rows while there are none. */
    private int emptyTotal = RowPool.NONE;

    /** How the rows of a group go, which decides what must be kept of them. */
    public enum Leaving {
        /** Or never. */
        ALL_AT_ONCE,
        OLDEST_FIRST,
        IN_ANY_ORDER
    }

    /** If it {@code hasTotal}, a row of zeros is the group of all rows, which exists even if there are none. */
    public GroupStage(
            Stage input, Schema schema, Grouper grouper, Leaving leaving, boolean hasTotal, Allocator allocator) {
        super(List.of(input));
        this.grouper = grouper;
        this.hasTotal = hasTotal;
        groups = new KeyedRows(schema, grouper, TOUCHED + 1, allocator);
        states = switch (leaving) {
            case ALL_AT_ONCE -> new RunningTotals(schema, grouper, groups);
            case OLDEST_FIRST -> new StateQueues(schema, grouper, groups, allocator);
            case IN_ANY_ORDER -> new StateTrees(schema, grouper, groups, allocator);
        };
        reported = new RowPool(schema, 1, allocator);
        touched = new Words(1, allocator);
        order = Report.orderOf(schema, schema.keyColumns());
        totalStrings = new StringArena(allocator);
        rowBytes = new Layout(schema).rowBytes();
        total = allocator.allocate(rowBytes);
        input.reportTo(this::change);
    }

    @Override
    void endStep() {
        for (int i = 0; i < touched.rows().size(); i++) {
            update(touched.link(i, 0));
        }
        touched.rows().truncate(0);
        if (hasTotal) {
            Memory.zeroRow(total, rowBytes);
            boolean isEmpty = groups.size(groups.numberOf(total)) == 0;
            emptyTotal = replace(emptyTotal, isEmpty);
        }
        groups.sweep();
    }

    @Override
    void replay(Changes to) {
        for (int group = 0; group < groups.count(); group++) {
            if (groups.size(group) > 0) {
                to.accept(reported.row(groups.words.link(group, REPORTED)), 1);
            }
        }
        if (emptyTotal != RowPool.NONE) {
            to.accept(reported.row(emptyTotal), 1);
        }
    }

    @Override
    boolean canReplay() {
        return true;
    }

    @Override
    List<Store> stores() {
        return Stream.concat(Stream.of(groups, reported, this), states.stores().stream())
                .toList();
    }

    @Override
    public void clear() {
        touched.rows().truncate(0);
        emptyTotal = RowPool.NONE;
    }

    @Override
    public void copyTo(Store twin) {
        Store.copy(touched.rows(), ((GroupStage) twin).touched.rows());
        ((GroupStage) twin).emptyTotal = emptyTotal;
    }

    private boolean change(long row, long times) {
        if (groups.isSweepDue()) {
            sweepWithinStep();
        }
        int group = groups.numberOf(row);
        if (groups.words.get(group, TOUCHED) == 0) {
            touch(group);
        }
        return states.change(group, row, times);
    }

    private void touch(int group) {
        groups.words.set(group, TOUCHED, 1);
        touched.add();
        touched.set(touched.rows().size() - 1, 0, group);
    }

    /** Far more groups can come and go in one slide than a window of rows ever holds. */
    private void sweepWithinStep() {
        for (int group = 0; group < groups.count(); group++) {
            if (groups.size(group) == 0) {
                update(group);
            }
        }
        groups.sweep();
        touched.rows().truncate(0);
        for (int group = 0; group < groups.count(); group++) {
            if (groups.words.get(group, TOUCHED) != 0) {
                touch(group);
            }
        }
    }

    private void update(int group) {
        boolean exists = groups.size(group) > 0;
        if (exists) {
            states.writeTotal(group, total, totalStrings);
        }
        groups.words.set(group, REPORTED, replace(groups.words.link(group, REPORTED), exists));
        groups.words.set(group, TOUCHED, 0);
    }

    /**
     * Takes back a reported row, and reports the {@link #total} if the group still exists. The row is kept since it
     * must go exactly as it came, and merging a sketch again need not give the same bytes.
     */
    private int replace(int old, boolean exists) {
        if (exists) {
            grouper.seal(total, totalStrings, true);
        }
        int current = old;
        if (old == RowPool.NONE || !exists || order.compare(total, reported.row(old)) != 0) {
            if (old != RowPool.NONE) {
                report(reported.row(old), -1);
                reported.remove(old);
            }
            current = exists ? reported.add(total) : RowPool.NONE;
            if (exists) {
                report(total, 1);
            }
        }
        totalStrings.clear();
        return current;
    }
}
