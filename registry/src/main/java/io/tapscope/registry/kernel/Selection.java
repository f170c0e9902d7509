package io.tapscope.registry.kernel;

import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.Arrays;

/** Runs a generated filter and projection over batches, on one thread. */
public final class Selection {
    private static final int[] EVERY_INDEX = new int[Batch.CAPACITY];

    static {
        Arrays.setAll(EVERY_INDEX, index -> index);
    }

    private final Selector selector;
    private final Evaluation evaluation;
    private final int[] selection = new int[Batch.CAPACITY];
    private final TupleBatch projected;
    private final long rows;
    private int selected;

    public Selection(SelectorCode code, NodeContext context) {
        Layout layout = new Layout(code.output());
        selector = code.selector();
        evaluation = code.binder().apply(context);
        projected = new TupleBatch(layout);
        rows = context.allocator().allocate((long) layout.rowBytes() * Batch.CAPACITY * code.projections());
    }

    /** Filters and projects the rows from {@code from} up to {@code to}, and says whether any passed. */
    public boolean run(Batch batch, int from, int to) {
        evaluation.startBatch();
        System.arraycopy(EVERY_INDEX, from, selection, 0, to - from);
        selected = selector.filter(batch, selection, to - from, evaluation);
        if (selected > 0) {
            selector.project(batch, selection, selected, evaluation, rows);
        }
        evaluation.rowsBefore += to - from;
        return selected > 0;
    }

    /** The rows of one projection, valid until the next run. */
    public TupleBatch result(int projection) {
        return projected.wrap(projected.wrap(rows, 0).row(projection * selected), selected);
    }
}
