package io.tapscope.codegen.analyze;

import io.tapscope.codegen.plan.Clocks;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.plugin.StreamOperator;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plans the call of a {@link StreamOperator}. */
final class OperatorCalls {
    private OperatorCalls() {}

    /** Throws an {@link IllegalArgumentException} if the operator refuses the stream or the arguments. */
    static Plan apply(StreamOperator operator, Plan stream, List<Object> arguments) {
        Plan read = columnsRead(operator, stream, arguments);
        Plan input = operator.readsTicks() ? byTick(read) : read;
        List<Expr.Input> outputs = new ArrayList<>();
        for (Column column :
                operator.output(Exprs.schemaOf(input.outputs(), 0), arguments).columns()) {
            outputs.add(
                    operator.readsTicks() && outputs.isEmpty()
                            ? orderedLike(input.outputs().getFirst(), column)
                            : new Expr.Input(outputs.size(), column, boundOfNamesake(column, input), false));
        }
        return new Plan.Apply(input, operator, arguments, outputs);
    }

    private static Plan columnsRead(StreamOperator operator, Plan stream, List<Object> arguments) {
        Schema available = Exprs.schemaOf(stream.outputs(), 0);
        List<String> names = operator.reads(available, arguments);
        // Names may repeat, so all columns are not looked up by name.
        return names.equals(available.names())
                ? stream
                : Plan.Project.of(
                        stream,
                        names.stream()
                                .map(name -> stream.outputs().get(available.indexOf(name)))
                                .toList());
    }

    /** The sort holds a tick's rows until the clock passes it or, if it follows no clock, until the input ends. */
    private static Plan byTick(Plan rows) {
        Expr.Input tick = rows.outputs().getFirst();
        Plan clocked = tick.type().isInteger() && tick.ordering().direction() > 0
                ? Clocks.following(rows, List.of(tick))
                : rows;
        return new Plan.Sort(clocked, List.of(), List.of(new SortKey(0, false, false)), 0, Plan.Sort.NO_END);
    }

    private static Expr.Input orderedLike(Expr.Input tick, Column column) {
        return new Expr.Input(0, column.with(tick.ordering().withStrict(false)), tick.ofClock(), tick.isWindow());
    }

    private static @Nullable Expr boundOfNamesake(Column column, Plan input) {
        return input.outputs().stream()
                .filter(same -> same.name().equalsIgnoreCase(column.name())
                        && same.type() == column.type()
                        && column.ordering().isOrdered())
                .map(Expr.Input::ofClock)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
