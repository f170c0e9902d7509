package io.tapscope.highlevel.join;

import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.state.FixedRows;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins a stream with a table, under any condition. A new version of the table applies from one batch on. */
public final class TableJoinNode implements Node<TupleBatch> {
    private final Supplier<FixedRows> table;
    private final Selection tableSelection;
    private final RightRows right;
    private final Matcher matcher;
    private final Receiver<TupleBatch> output;
    private @Nullable FixedRows loaded;

    /** The table's rows become those of the right input by {@code tableCode}. */
    public TableJoinNode(JoinCode code, Supplier<FixedRows> table, SelectorCode tableCode, NodeContext context) {
        this.table = table;
        tableSelection = new Selection(tableCode, context);
        right = new RightRows(code.right(), context.allocator());
        matcher = new Matcher(code, context);
        output = context.output();
    }

    @Override
    public void accept(TupleBatch batch) {
        FixedRows current = table.get();
        if (!current.equals(loaded)) {
            loaded = current;
            right.queue.clear();
            right.link();
            current.forEachBatch(rows -> {
                if (tableSelection.run(rows, 0, rows.size())) {
                    right.add(tableSelection.result(0));
                }
            });
            right.link();
        }
        for (int i = 0; i < batch.size(); i++) {
            matcher.match(batch.row(i), right);
        }
        matcher.flush();
    }

    @Override
    public void accept(Command command) {
        loaded = command instanceof Command.Change ? null : loaded;
        tableSelection.follow(command);
        matcher.follow(command);
        output.accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {

        return true;
    }
}
