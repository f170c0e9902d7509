package io.tapscope.codegen.analyze;

import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.AggregateFunction;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells whether a query still means something over a sample of its packets. */
final class Estimates {
    private Estimates() {}

    /** Null if its rows are then a sample, or estimates that can be scaled. */
    static @Nullable String obstacleIn(Plan plan) {
        for (Plan step : Lineage.steps(plan)) {
            boolean fits = switch (step) {
                case Plan.Scan _,
                        Plan.Slide _,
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
                        : "only a selection, or count, sum, avg, min, max, first and last straight over packets,"
                                + " can be estimated from a sample";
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
        return mergesPackets(aggregate)
                && aggregate.lifetime() instanceof Plan.Lifetime.Window
                && aggregate.calls().stream()
                        .allMatch(call -> call instanceof AggregateCall.BuiltIn plain
                                && !plain.distinct()
                                && plain.function() != AggregateFunction.XOR);
    }

    /** Whether its first half runs on the capture threads, which a time window allows if its end is only a key. */
    private static boolean mergesPackets(Plan.Aggregate aggregate) {
        List<Expr> ofRows = new ArrayList<>();
        aggregate.calls().forEach(call -> ofRows.addAll(call.arguments()));
        aggregate.keyRows().forEach(row -> ofRows.addAll(butWindows(row.keys(), aggregate.outputs())));
        Plan input = aggregate.input();
        for (;
                input instanceof Plan.Filter || input instanceof Plan.Project;
                input = input.inputs().getFirst()) {
            ofRows.addAll(
                    input instanceof Plan.Project project
                            ? butWindows(project.values(), project.outputs())
                            : ((Plan.Filter) input).conditions());
        }
        return input instanceof Plan.Slide slide
                ? Lineage.isSelectionOfPackets(slide.input())
                        && ofRows.stream()
                                .flatMap(value -> Exprs.parts(value).stream())
                                .noneMatch(part -> part instanceof Expr.Input column && column.isWindow())
                : Lineage.isSelectionOfPackets(input);
    }

    private static List<Expr> butWindows(List<Expr> values, List<Expr.Input> columns) {
        return IntStream.range(0, values.size())
                .filter(i -> !columns.get(i).isWindow())
                .mapToObj(values::get)
                .toList();
    }
}
