package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.SplittableRandom;

/**
 * For states that go in any order. Those of a group form a treap, in which equal ones share a node, and each node has
 * the merge of its subtree. A change thus costs a logarithmic number of merges, which wait until a total is asked for.
 */
final class StateTrees implements GroupStates {
    /** The word of a group after its size. */
    private static final int ROOT = 1;

    // The words of a node. Two are rows of the merges: that of its own copies, and that of its subtree.
    private static final int LEFT = 0;
    private static final int RIGHT = 1;
    private static final int PRIORITY = 2;
    private static final int COPIES = 3;
    private static final int OWN = 4;
    private static final int SUBTREE = 5;
    private static final int STALE = 6;

    // The bits of that last word.
    private static final int STALE_SUBTREE = 1;
    private static final int STALE_OWN = 2;

    private final KeyedRows groups;
    private final Grouper grouper;
    private final RowPool nodes;
    private final Words words;
    private final RowPool merges;
    private final RowOrder order;
    private final SplittableRandom random = new SplittableRandom();
    private final long half;
    private final int rowBytes;

    StateTrees(Schema schema, Grouper grouper, KeyedRows groups, Allocator allocator) {
        Layout layout = new Layout(schema);
        this.groups = groups;
        this.grouper = grouper;
        nodes = new RowPool(schema, STALE + 1, allocator);
        words = nodes.words;
        merges = new RowPool(schema, 1, allocator);
        order = Report.orderOf(schema, schema.keyColumns());
        rowBytes = layout.rowBytes();
        half = allocator.allocate(rowBytes);
    }

    @Override
    public boolean change(int group, long row, long times) {
        groups.words.set(group, ROOT, changeBelow(groups.words.link(group, ROOT), row, times));
        groups.grow(group, times);
        return true;
    }

    @Override
    public void writeTotal(int group, long total, StringArena strings) {
        merges.tidy();
        Memory.copyRow(subtreeOf(groups.words.link(group, ROOT)), total, rowBytes);
    }

    @Override
    public List<Store> stores() {
        return List.of(nodes, merges);
    }

    /** Returns the new root of the subtree. */
    private int changeBelow(int node, long row, long times) {
        if (node == RowPool.NONE) {
            return newNode(row, times);
        }
        int comparison = order.compare(row, nodes.row(node));
        if (comparison == 0) {
            markStale(node, STALE_SUBTREE | STALE_OWN);
            return words.increase(node, COPIES, times) == 0 ? remove(node) : node;
        }
        markStale(node, STALE_SUBTREE);
        int side = comparison < 0 ? LEFT : RIGHT;
        int child = changeBelow(words.link(node, side), row, times);
        if (words.get(child, PRIORITY) <= words.get(node, PRIORITY)) {
            words.set(node, side, child);
            return node;
        }
        int otherSide = comparison < 0 ? RIGHT : LEFT;
        words.set(node, side, words.get(child, otherSide));
        words.set(child, otherSide, node);
        return child;
    }

    private int newNode(long row, long copies) {
        assert copies > 0 : copies;
        int node = nodes.add(row);
        words.set(node, PRIORITY, random.nextLong() >>> 1);
        words.set(node, COPIES, copies);
        words.set(node, OWN, merges.add(row));
        words.set(node, SUBTREE, merges.add(row));
        markStale(node, STALE_SUBTREE | STALE_OWN);
        return node;
    }

    private int remove(int node) {
        int rest = join(words.link(node, LEFT), words.link(node, RIGHT));
        merges.remove(words.link(node, OWN));
        merges.remove(words.link(node, SUBTREE));
        nodes.remove(node);
        return rest;
    }

    /** All of the left tree is before the right one. */
    private int join(int left, int right) {
        if (left == RowPool.NONE || right == RowPool.NONE) {
            return left == RowPool.NONE ? right : left;
        }
        if (words.get(left, PRIORITY) > words.get(right, PRIORITY)) {
            markStale(left, STALE_SUBTREE);
            words.set(left, RIGHT, join(words.link(left, RIGHT), right));
            return left;
        }
        markStale(right, STALE_SUBTREE);
        words.set(right, LEFT, join(left, words.link(right, LEFT)));
        return right;
    }

    private void markStale(int node, int bits) {
        words.set(node, STALE, words.get(node, STALE) | bits);
    }

    private long subtreeOf(int node) {
        int subtree = words.link(node, SUBTREE);
        if ((words.get(node, STALE) & STALE_OWN) != 0) {
            mergeCopies(node);
        }
        if (words.get(node, STALE) != 0) {
            merges.replace(subtree, merges.row(words.link(node, OWN)));
            for (int side = LEFT; side <= RIGHT; side++) {
                if (words.link(node, side) != RowPool.NONE) {
                    merge(subtree, subtreeOf(words.link(node, side)));
                }
            }
            words.set(node, STALE, 0);
        }
        return merges.row(subtree);
    }

    /** By doubling. */
    private void mergeCopies(int node) {
        int own = words.link(node, OWN);
        long copies = words.get(node, COPIES);
        merges.replace(own, nodes.row(node));
        for (long bit = Long.highestOneBit(copies) >>> 1; bit != 0; bit >>>= 1) {
            Memory.copyRow(merges.row(own), half, rowBytes);
            merge(own, half);
            if ((copies & bit) != 0) {
                merge(own, nodes.row(node));
            }
        }
    }

    private void merge(int into, long row) {
        grouper.combine(merges.row(into), row, merges.strings());
        grouper.seal(merges.row(into), merges.strings(), false);
    }
}
