package io.tapscope.highlevel.window;

import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;

/** Filters and projects the rows of some relations, which have one schema. Of several, it is the union. */
public final class SelectStage extends Stage {
    private final List<Stage> inputs;
    private final Selection selection;
    private final TupleBatch one;

    public SelectStage(List<Stage> inputs, Schema input, SelectorCode code, NodeContext context) {
        super(inputs);
        this.inputs = inputs;
        selection = new Selection(code, context);
        one = new TupleBatch(new Layout(input));
        Changes reader = this::report;
        inputs.forEach(stage -> stage.reportTo((row, times) -> select(row, times, reader)));
    }

    @Override
    void replay(Changes to) {
        inputs.forEach(stage -> stage.replay((row, times) -> select(row, times, to)));
    }

    @Override
    void follow(Command command) {
        selection.follow(command);
    }

    private boolean select(long row, long times, Changes to) {
        boolean matters = false;
        if (selection.run(one.wrap(row, 1), 0, 1)) {
            for (int projection = 0; projection < selection.projections(); projection++) {
                matters |= to.accept(selection.result(projection).row(0), times);
            }
        }
        return matters;
    }
}
