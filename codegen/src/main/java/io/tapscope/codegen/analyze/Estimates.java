package io.tapscope.codegen.analyze;

import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.AggregateFunction;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Plan;
import org.jspecify.annotations.Nullable;

/** Tells whether a query still means something over a sample of its packets. */
final class Estimates {
    private Estimates() {}

    /** Null if its rows are then a sample, or estimates that can be scaled. */
    static @Nullable String obstacleIn(Plan plan) {
        for (Plan step : Lineage.steps(plan)) {
            boolean fits = switch (step) {
                case Plan.Scan _,
                        Plan.Filter _,
                        Plan.Project _,
                        Plan.Sort _,
                        Plan.Union _,
                        Plan.Decode _,
                        Plan.Defragment _ -> true;
                case Plan.Read read -> Lineage.isSelectionOfPackets(read);
                case Plan.Aggregate aggregate -> scales(aggregate);
                default -> false;
            };
            if (!fits) {
                return step instanceof Plan.Read
                        ? "a query is shed where it reads packets, and this one reads another query"
                        : "only a selection, or count, sum, avg, min, max, first and last straight over packets, can be estimated from a sample";
            }
        }
        return null;
    }

    /** Whether a row is made of several packets. */
    static boolean needsFlows(Plan plan) {
        return Lineage.steps(plan).stream()
                .anyMatch(step -> step instanceof Plan.Decode || step instanceof Plan.Defragment);
    }

    private static boolean scales(Plan.Aggregate aggregate) {
        return Lineage.isSelectionOfPackets(aggregate.input())
                && aggregate.lifetime() instanceof Plan.Lifetime.Window
                && aggregate.calls().stream()
                        .allMatch(call -> call instanceof AggregateCall.BuiltIn plain
                                && !plain.distinct()
                                && plain.function() != AggregateFunction.XOR);
    }
}
