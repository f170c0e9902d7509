package io.tapscope.registry.plugin;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Adds the states that are {@link Accumulator}s to a generated grouper. In a row, such a state is the arguments of one
 * input row, saved bytes, or the number of an object. A group of one row thus needs no object.
 */
public final class ObjectGrouper implements Grouper {
    /** A state's columns: whether arguments are given, the object's number, the bytes, and then the arguments. */
    public static final int COLUMNS_BEFORE_ARGUMENTS = 3;

    private static final int MOST_CACHED_OBJECTS = 1024;
    private static final int CHARGE_STEP_BYTES = 32 << 10;

    private final Grouper plain;
    private final int rowBytes;
    private final Columns[] states;
    private final List<@Nullable Accumulator> objects = new ArrayList<>();
    private final IntArrayList freeNumbers = new IntArrayList();
    private Allocator allocator;
    private long heldBytes;
    private long chargedBytes;

    /** Uses the loads that warm the cache, which the compiler would otherwise remove. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    /** An aggregate whose state starts at the column {@code first}. */
    public record State(AggregateDefinition aggregate, int first) {}

    private record Columns(AggregateDefinition aggregate, Slot given, Slot number, Slot saved, RowView arguments) {
        void addTo(Accumulator object, long row) {
            if (!saved.isNull(row)) {
                object.merge(
                        Memory.read(saved.lane(0).read(row), (int) saved.lane(1).read(row)));
            }
            if (!given.isNull(row)) {
                object.add(arguments.at(row));
            }
        }

        boolean isEmpty(long row) {
            return given.isNull(row) && saved.isNull(row);
        }
    }

    public ObjectGrouper(Grouper plain, Schema schema, List<State> states, Allocator allocator) {
        Layout layout = new Layout(schema);
        this.plain = plain;
        this.allocator = allocator;
        rowBytes = layout.rowBytes();
        this.states = new Columns[states.size()];
        for (int i = 0; i < states.size(); i++) {
            AggregateDefinition aggregate = states.get(i).aggregate;
            int first = states.get(i).first;
            int arguments = first + COLUMNS_BEFORE_ARGUMENTS;
            this.states[i] = new Columns(
                    aggregate,
                    layout.slot(first),
                    layout.slot(first + 1),
                    layout.slot(first + 2),
                    new RowView(
                            schema,
                            arguments,
                            arguments + aggregate.parameters().size()));
        }
        objects.add(null); // The number 0 means none.
    }

    /** Before its first object, names another allocator to count them against. */
    public void chargeTo(Allocator other) {
        allocator = other;
    }

    /** Whether some state can take saved bytes only while it is empty. */
    public boolean needsOrder() {
        return Stream.of(states).anyMatch(state -> state.aggregate.inOrder());
    }

    @Override
    public void hash(long rows, int count, long seed, long[] hashes) {
        plain.hash(rows, count, seed, hashes);
    }

    @Override
    public int merge(long rows, int count, long[] groups, int[] misses, StringArena strings) {
        int missed = plain.merge(rows, count, groups, misses, strings);
        for (Columns state : states) {
            touchObjects(state, groups, count);
            for (int from = 0, miss = 0, to; from < count; from = to) {
                int nextMiss = miss < missed ? misses[miss] : count;
                to = from + 1;
                if (from == nextMiss) {
                    miss++;
                    continue;
                }
                while (to < nextMiss && groups[to] == groups[from]) {
                    to++;
                }
                absorb(state, groups[from], rows + (long) from * rowBytes, to - from);
            }
        }
        return missed;
    }

    @Override
    public boolean sameKey(long group, long row) {
        return plain.sameKey(group, row);
    }

    @Override
    public void combine(long group, long row, StringArena strings) {
        plain.combine(group, row, strings);
        for (Columns state : states) {
            absorb(state, group, row, 1);
        }
    }

    @Override
    public boolean hasObjects() {
        return true;
    }

    @Override
    public void seal(long group, StringArena strings, boolean finished) {
        for (Columns state : states) {
            boolean unsaved = state.saved.isNull(group) || !state.given.isNull(group);
            if (state.number.lane(0).read(group) != 0 || (finished && unsaved)) {
                save(state, group, strings);
            }
        }
    }

    @Override
    public void nextWindow(long group, StringArena strings) {
        for (Columns state : states) {
            if (state.aggregate.running()) {
                Accumulator object = open(state, group);
                heldBytes -= object.bytes();
                object.nextWindow();
                heldBytes += object.bytes();
            }
        }
    }

    @Override
    public long objectBytes() {
        return heldBytes;
    }

    /** Many objects lie all over the heap, and this lets the cache misses of a batch overlap. */
    private void touchObjects(Columns state, long[] groups, int count) {
        Lane number = state.number.lane(0);
        for (int i = 0; objects.size() > MOST_CACHED_OBJECTS && i < count; i++) {
            Accumulator object = groups[i] == 0 ? null : objects.get((int) number.read(groups[i]));
            touched += object == null ? 0 : object.bytes();
        }
    }

    /** Adjacent rows of one group are accounted for together. */
    private void absorb(Columns state, long group, long rows, int count) {
        long row = rows;
        long end = rows + (long) count * rowBytes;
        while (row < end && state.isEmpty(row)) {
            row += rowBytes;
        }
        if (row < end) {
            Accumulator object = open(state, group);
            heldBytes -= object.bytes();
            for (; row < end; row += rowBytes) {
                state.addTo(object, row);
            }
            heldBytes += object.bytes();
            settle();
        }
    }

    private Accumulator open(Columns state, long group) {
        int number = (int) state.number.lane(0).read(group);
        if (number != 0) {
            return requireNonNull(objects.get(number));
        }
        if (freeNumbers.isEmpty()) {
            freeNumbers.addInt(objects.size());
            objects.add(null);
        }
        number = freeNumbers.popInt();
        Accumulator object = state.aggregate.empty().get();
        objects.set(number, object);
        state.addTo(object, group);
        heldBytes += object.bytes();
        settle();
        state.given.clear(group);
        state.saved.clear(group);
        state.number.set(group, number);
        return object;
    }

    private void save(Columns state, long group, StringArena strings) {
        Accumulator object = open(state, group);
        int number = (int) state.number.lane(0).read(group);
        heldBytes -= object.bytes();
        byte[] saved = object.save();
        state.saved.set(group, strings.copyOf(saved));
        state.saved.lane(1).overwrite(group, saved.length);
        state.number.set(group, 0);
        objects.set(number, null);
        freeNumbers.addInt(number);
        settle();
    }

    /** In steps, since the budget is shared between threads. */
    private void settle() {
        if (Math.abs(heldBytes - chargedBytes) > CHARGE_STEP_BYTES) {
            allocator.chargeHeap(heldBytes - chargedBytes);
            chargedBytes = heldBytes;
        }
    }
}
