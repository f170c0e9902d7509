package io.tapscope.highlevel.sampling;

import io.tapscope.highlevel.SortedRelease;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.state.GroupTable;
import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.collections.IntArrayList;

/**
 * Groups rows one at a time, and thins out the groups of a supergroup whenever its cleaning condition holds. The rows
 * come in the order of their windows. A supergroup's totals are a row like a group's, and every clause sees a row with
 * those totals behind it.
 */
public final class SamplingNode implements Node<TupleBatch> {
    private static final int HEAP_BYTES_PER_SUPERGROUP = 320;

    private final NodeContext context;
    private final Grouper grouper;
    private final GroupTable table;
    private final GroupTable supergroupKeys;
    private final RowStore totals;
    private final List<Supergroup> supergroups = new ArrayList<>();
    private final BitSet removed = new BitSet();
    private final Windows windows;
    private final RowOrder windowOrder;
    private final SortedRelease sorter;
    private final Selection where;
    private final Selection cleaningWhen;
    private final Selection cleaningBy;
    private final Selection result;
    private final TupleBatch pair;
    private final TupleBatch onTime;
    private final Consumer<TupleBatch> add = this::add;
    private final TupleBatch arrival;
    private final long zeros;
    private final int inputBytes;
    private final int rowBytes;
    private int removedCount;

    /** The code of each clause. That of WHERE projects an input row to a group's, and the result has HAVING. */
    public record Clauses(
            SelectorCode where, SelectorCode cleaningWhen, SelectorCode cleaningBy, SelectorCode result) {}

    /** The keys of the {@code input} are those of its supergroup, with the window. */
    public SamplingNode(
            Schema input,
            Grouper supergrouper,
            Grouper grouper,
            WindowCode windowCode,
            Clauses clauses,
            NodeContext context) {
        Schema schema = clauses.where.output();
        Layout layout = new Layout(schema);
        Layout inputLayout = new Layout(input);
        Allocator allocator = context.allocator();
        this.context = context;
        this.grouper = grouper;
        table = new GroupTable(layout, grouper, allocator);
        supergroupKeys = new GroupTable(inputLayout, supergrouper, allocator);
        totals = new RowStore(layout, allocator);
        windows = new Windows(windowCode, input, context);
        windowOrder = new RowOrder(inputLayout, windowCode.columns());
        sorter = new SortedRelease(table.groups(), schema, SortedRelease.byKeys(schema, List.of()), _ -> {}, context);
        where = new Selection(clauses.where, context);
        cleaningWhen = new Selection(clauses.cleaningWhen, context);
        cleaningBy = new Selection(clauses.cleaningBy, context);
        result = new Selection(clauses.result, context);
        rowBytes = layout.rowBytes();
        inputBytes = inputLayout.rowBytes();
        pair = new TupleBatch(new Layout(schema.followedBy(schema))).wrap(allocator.allocate(2L * rowBytes), 1);
        arrival = new TupleBatch(new Layout(input.followedBy(schema)))
                .wrap(allocator.allocate((long) inputBytes + rowBytes), 1);
        onTime = new TupleBatch(inputLayout);
        zeros = allocator.allocate(rowBytes);
        Memory.zeroRow(zeros, rowBytes);
    }

    @Override
    public void accept(TupleBatch batch) {
        context.counters().late += windows.dropLate(batch, onTime, add);
    }

    @Override
    public void accept(Command command) {
        Windows.Move move = windows.follow(command);
        context.counters().reopenings += move == Windows.Move.BACK ? 1 : 0;
        if (move != Windows.Move.NONE
                && !supergroups.isEmpty()
                && (move != Windows.Move.FORWARD
                        || windows.isClosed(supergroupKeys.groups().row(0)))) {
            endWindow();
        }
        List.of(where, cleaningWhen, cleaningBy, result).forEach(clause -> clause.follow(command));
        context.output().accept(command);
    }

    private void add(TupleBatch rows) {
        for (int i = 0; i < rows.size(); i++) {
            long row = rows.row(i);
            if (!supergroups.isEmpty()
                    && windowOrder.compare(row, supergroupKeys.groups().row(0)) != 0) {
                endWindow();
            }
            int owner = supergroupOf(row);
            totals.makeRoom();
            Memory.copyRow(row, arrival.row(0), inputBytes);
            Memory.copyRow(totals.row(owner), arrival.row(0) + inputBytes, rowBytes);
            if (where.on(supergroups.get(owner)).run(arrival, 0, 1)) {
                long states = where.result(0).row(0);
                grouper.combine(totals.row(owner), states, totals.strings());
                if (holds(cleaningWhen, merge(states, owner), owner)) {
                    clean(owner);
                }
            }
        }
    }

    private int supergroupOf(long row) {
        supergroupKeys.prepare(row, 1);
        long known = supergroupKeys.find(0, row);
        if (known != 0) {
            return supergroupKeys.groups().indexOf(known);
        }
        context.allocator().chargeHeap(HEAP_BYTES_PER_SUPERGROUP);
        supergroups.add(new Supergroup());
        totals.makeRoom();
        totals.add(zeros);
        return totals.size() - 1;
    }

    private long merge(long row, int owner) {
        RowStore groups = table.groups();
        table.prepare(row, 1);
        long group = table.find(0, row);
        int number = group == 0 ? groups.size() - 1 : groups.indexOf(group);
        if (group != 0 && !removed.get(number)) {
            grouper.combine(group, row, groups.strings());
            return group;
        }
        if (group != 0) {
            groups.replace(group, row);
            removed.clear(number);
            removedCount--;
        }
        supergroups.get(owner).groups.addInt(number);
        return groups.row(number);
    }

    private void clean(int owner) {
        IntArrayList members = supergroups.get(owner).groups;
        for (int i = 0; i < members.size(); i++) {
            removed.set(members.getInt(i), !holds(cleaningBy, table.groups().row(members.getInt(i)), owner));
        }
        supergroups.get(owner).endCleaning();
        removedCount += members.size();
        members.removeIfInt(removed::get);
        removedCount -= members.size();
        Memory.zeroRow(totals.row(owner), rowBytes);
        members.forEachOrderedInt(
                number -> grouper.combine(totals.row(owner), table.groups().row(number), totals.strings()));
        if (removedCount > Math.max(Batch.CAPACITY, table.groups().size() / 2)) {
            dropRemoved();
        }
    }

    private void dropRemoved() {
        int[] numbers = new int[table.groups().size()];
        for (int old = 0, next = 0; old < numbers.length; old++) {
            numbers[old] = next;
            next += removed.get(old) ? 0 : 1;
        }
        for (Supergroup owner : supergroups) {
            for (int i = 0; i < owner.groups.size(); i++) {
                owner.groups.setInt(i, numbers[owner.groups.getInt(i)]);
            }
        }
        table.retain(number -> !removed.get(number));
        removed.clear();
        removedCount = 0;
    }

    private void endWindow() {
        dropRemoved();
        int[] owners = new int[table.groups().size()];
        for (int i = 0; i < supergroups.size(); i++) {
            int owner = i;
            supergroups.get(i).groups.forEachOrderedInt(number -> owners[number] = owner);
        }
        RowSorter sorted = sorter.sortAll();
        for (int i = 0; i < sorted.size(); i++) {
            if (holds(result, table.groups().row(sorted.at(i)), owners[sorted.at(i)])) {
                context.output().accept(result.result(0));
            }
        }
        context.allocator().chargeHeap((long) -HEAP_BYTES_PER_SUPERGROUP * supergroups.size());
        supergroups.clear();
        totals.truncate(0);
        table.retain(_ -> false);
        supergroupKeys.retain(_ -> false);
    }

    private boolean holds(Selection clause, long row, int owner) {
        Memory.copyRow(row, pair.row(0), rowBytes);
        Memory.copyRow(totals.row(owner), pair.row(0) + rowBytes, rowBytes);
        return clause.on(supergroups.get(owner)).run(pair, 0, 1);
    }
}
