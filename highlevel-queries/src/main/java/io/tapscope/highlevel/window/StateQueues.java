package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Schema;
import java.util.List;

/**
 * For each group, a queue of states and their merge, in amortised constant time and with no inverse of the merge. The
 * queue is two stacks. Each of the older states holds its merge with the later ones among them, and the newer states
 * are merged in the group's own row. When the older ones run out, the newer take their place.
 */
final class StateQueues implements GroupStates {
    // The words of a group, after its size.
    private static final int OLDEST = 1;
    private static final int NEWEST = 2;
    private static final int OLDER_STATES = 3;

    // The words of a state.
    private static final int NEXT = 0;
    private static final int PREVIOUS = 1;
    private static final int TAG = 2;

    final RowPool states;

    private final KeyedRows groups;
    private final Grouper grouper;
    private final int rowBytes;

    StateQueues(Schema schema, Grouper grouper, KeyedRows groups, Allocator allocator) {
        this.grouper = grouper;
        this.groups = groups;
        states = new RowPool(schema, TAG + 1, allocator);
        rowBytes = new Layout(schema).rowBytes();
    }

    /** A row that goes must be the oldest of its group. */
    @Override
    public boolean change(int group, long row, long times) {
        if (times > 0) {
            add(group, row, 0);
        } else {
            removeOldest(group);
        }
        return true;
    }

    @Override
    public List<Store> stores() {
        return List.of(states);
    }

    void add(int group, long row, long tag) {
        if (groups.size(group) == groups.words.get(group, OLDER_STATES)) {
            groups.rows().replace(groups.row(group), row);
        } else {
            grouper.combine(groups.row(group), row, groups.rows().strings());
        }
        int state = states.add(row);
        states.words.set(state, TAG, tag);
        if (groups.grow(group, 1) == 1) {
            groups.words.set(group, OLDEST, state);
        } else {
            states.words.set(state, PREVIOUS, groups.words.get(group, NEWEST));
            states.words.set(groups.words.link(group, NEWEST), NEXT, state);
        }
        groups.words.set(group, NEWEST, state);
    }

    long oldestTag(int group) {
        return states.words.get(groups.words.link(group, OLDEST), TAG);
    }

    void removeOldest(int group) {
        int oldest = groups.words.link(group, OLDEST);
        if (groups.words.get(group, OLDER_STATES) == 0) {
            turnOver(group, oldest);
        }
        groups.words.set(group, OLDEST, states.words.get(oldest, NEXT));
        groups.words.increase(group, OLDER_STATES, -1);
        groups.grow(group, -1);
        states.remove(oldest);
    }

    @Override
    public void writeTotal(int group, long total, StringArena strings) {
        long older = groups.words.get(group, OLDER_STATES);
        grouper.seal(groups.row(group), groups.rows().strings(), false);
        Memory.copyRow(older == 0 ? groups.row(group) : states.row(groups.words.link(group, OLDEST)), total, rowBytes);
        if (older > 0 && older < groups.size(group)) {
            grouper.combine(total, groups.row(group), strings);
            grouper.seal(total, strings, false);
        }
    }

    /** The oldest state is about to go, so it takes no merge. */
    private void turnOver(int group, int oldest) {
        grouper.seal(groups.row(group), groups.rows().strings(), false);
        for (int later = groups.words.link(group, NEWEST); later != oldest; ) {
            int earlier = states.words.link(later, PREVIOUS);
            if (earlier != oldest) {
                grouper.combine(states.row(earlier), states.row(later), states.strings());
                grouper.seal(states.row(earlier), states.strings(), false);
            }
            later = earlier;
        }
        groups.words.set(group, OLDER_STATES, groups.size(group));
    }
}
