package io.tapscope.registry.kernel;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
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

    private final Conditions conditions;
    private final Selector selector;
    private final SelectorCode code;
    private final NodeContext context;
    private final int[] selection = new int[Batch.CAPACITY];
    private final TupleBatch projected;
    private final long rows;
    private Parameters parameters;
    private Evaluation evaluation;
    private int selected;

    public Selection(SelectorCode code, NodeContext context) {
        Layout layout = new Layout(code.output());
        conditions = new Conditions(code.conditions(), context, System::nanoTime);
        selector = code.selector();
        this.code = code;
        this.context = context;
        parameters = context.parameters();
        evaluation = code.binder().apply(parameters, context);
        projected = new TupleBatch(layout);
        rows = context.allocator().allocate((long) layout.rowBytes() * Batch.CAPACITY * code.projections());
    }

    /** Filters and projects the rows from {@code from} up to {@code to}, and says whether any passed. */
    public boolean run(Batch batch, int from, int to) {
        System.arraycopy(EVERY_INDEX, from, selection, 0, to - from);
        return runSelection(batch, to - from, 0);
    }

    /** The same for a batch of packets, or for those that were {@link Chosen} from one. */
    public boolean run(Batch packets) {
        if (!(packets instanceof Chosen chosen)) {
            return run(packets, packets.from(), packets.to());
        }
        System.arraycopy(chosen.indexes, 0, selection, 0, chosen.size());
        return runSelection(chosen.packets(), chosen.size(), chosen.tested);
    }

    public int projections() {
        return code.projections();
    }

    /** The index in the last batch of the row that gave this place of the result. */
    public int source(int place) {
        return selection[place];
    }

    /** Gives stateful functions what to work on in the next run. */
    public Selection on(Object state) {
        evaluation.state = state;
        return this;
    }

    /** The number of the next row. */
    public void numberFrom(long rowsBefore) {
        evaluation.rowsBefore = rowsBefore;
    }

    /** Takes up new values of its parameters. The generated code stays as it is. */
    public void follow(Command command) {
        if (command instanceof Command.Change change && change.changed().hasAnyOf(code.parameters())) {
            long rowsBefore = evaluation.rowsBefore;
            parameters = parameters.updated(change.changed());
            conditions.rebind(parameters, context);
            evaluation.release();
            evaluation = code.binder().apply(parameters, context);
            evaluation.rowsBefore = rowsBefore;
        }
    }

    /** The rows of one projection, valid until the next run. */
    public TupleBatch result(int projection) {
        return projected.wrap(projected.wrap(rows, 0).row(projection * selected), selected);
    }

    private boolean runSelection(Batch batch, int count, long tested) {
        selected = conditions.filter(batch, selection, count, tested, evaluation);
        if (selected > 0) {

            selector.project(batch, selection, selected, evaluation, rows);
        }
        evaluation.rowsBefore += count;
        return selected > 0;
    }
}
