package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.type.Schema;
import java.util.List;

/** For rows that never go, or only together with all others of their group. It keeps just their merge. */
final class RunningTotals implements GroupStates {
    private final KeyedRows groups;
    private final Grouper grouper;
    private final int rowBytes;

    RunningTotals(Schema schema, Grouper grouper, KeyedRows groups) {
        this.groups = groups;
        this.grouper = grouper;
        rowBytes = new Layout(schema).rowBytes();
    }

    @Override
    public boolean change(int group, long row, long times) {
        if (times < 0) {
            grouper.seal(groups.row(group), groups.rows().strings(), false);
            groups.grow(group, -groups.size(group));
            return false;
        }
        if (groups.size(group) > 0) {
            grouper.combine(groups.row(group), row, groups.rows().strings());
            return false;
        }
        groups.rows().replace(groups.row(group), row);
        groups.grow(group, 1);
        return true;
    }

    @Override
    public void writeTotal(int group, long total, StringArena strings) {
        grouper.seal(groups.row(group), groups.rows().strings(), false);
        Memory.copyRow(groups.row(group), total, rowBytes);
    }

    @Override
    public List<Store> stores() {
        return List.of();
    }
}
