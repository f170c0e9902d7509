package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.highlevel.join.JoinKind;
import io.tapscope.highlevel.window.Arrivals;
import io.tapscope.highlevel.window.GroupStage;
import io.tapscope.highlevel.window.Hop;
import io.tapscope.highlevel.window.LastRows;
import io.tapscope.registry.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One relation inside an {@link Operation.Updates}. */
public sealed interface StagePlan {
    Schema schema();

    /**
     * The rows of one of the node's inputs. Their keys are those of the partition.
     *
     * @param hop if it holds a range of time; otherwise the {@code extent} says what it holds
     */
    record Window(
            int input,
            Schema schema,
            Arrivals.Timing timing,
            Expr.Input nanos,
            @Nullable Hop hop,
            LastRows.Extent extent)
            implements StagePlan {}

    /** Of several inputs, which have one schema, it takes the union. */
    record Select(List<StagePlan> inputs, Operation.Select select, Schema schema) implements StagePlan {}

    record Join(JoinKind kind, StagePlan left, StagePlan right, Operation.Select condition) implements StagePlan {
        @Override
        public Schema schema() {
            return left.schema().followedBy(right.schema());
        }
    }

    record Group(StagePlan input, Operation.Groups groups, GroupStage.Leaving leaving, boolean hasTotal)
            implements StagePlan {
        @Override
        public Schema schema() {
            return groups.schema();
        }
    }
}
