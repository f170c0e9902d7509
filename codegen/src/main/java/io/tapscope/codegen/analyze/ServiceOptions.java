package io.tapscope.codegen.analyze;

import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.ScriptParser;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.Purity;
import io.tapscope.codegen.plan.Service;
import io.tapscope.codegen.plan.Shedding;
import io.tapscope.registry.type.Spellings;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the options of a DEFINE block that concern memory, overload, sinks and clusters. */
final class ServiceOptions {
    private static final long LEAST_MEMORY_BYTES = 1 << 20;

    private ServiceOptions() {}

    static Service of(Statement statement, Plan plan, Definitions definitions) {
        // A wrong value is refused also where no window reads it.
        definitions.cutsPanes();
        Statement.Option routing = statement.option("routing");
        return new Service(
                memoryBytes(statement.option("memory")),
                shedding(statement, plan, definitions),
                statement.options().stream()
                        .filter(option -> option.name().equalsIgnoreCase("sink"))
                        .toList(),
                routing == null ? Service.Routing.ANY : choice(routing, List.of(Service.Routing.values())));
    }

    private static Shedding shedding(Statement statement, Plan plan, Definitions definitions) {
        Statement.Option rank = statement.option("priority");
        Statement.Option shed = statement.option("shed");
        Statement.Option where = statement.option("shed_where");
        Shedding.Priority priority =
                rank == null ? Shedding.Priority.NORMAL : choice(rank, List.of(Shedding.Priority.values()));
        if (shed != null && where != null) {
            throw new QueryException(where.span(), "a query is shed in one way; remove shed or shed_where");
        }
        if (where != null) {
            return new Shedding(priority, Shedding.Method.VALUE, keptDespite(where, definitions));
        }
        String obstacle = shed != null || priority == Shedding.Priority.LOW ? Estimates.obstacleIn(plan) : null;
        if (shed != null) {
            Shedding.Method method = choice(shed, List.of(Shedding.Method.PACKETS, Shedding.Method.FLOWS));
            if (obstacle != null || (method == Shedding.Method.PACKETS && Estimates.needsFlows(plan))) {
                throw new QueryException(
                        shed.span(),
                        obstacle != null
                                ? obstacle + "; use shed_where, or just priority low"
                                : "this query follows conversations, which single packets would break; write"
                                        + " shed flows");
            }
            return sampling(priority, method, plan);
        }
        if (priority != Shedding.Priority.LOW) {
            return Shedding.NEVER;
        }
        return obstacle == null
                ? sampling(priority, Estimates.needsFlows(plan) ? Shedding.Method.FLOWS : Shedding.Method.PACKETS, plan)
                : new Shedding(priority, Shedding.Method.VALUE, new Expr.Constant(Type.BOOL, 0L));
    }

    private static Shedding sampling(Shedding.Priority priority, Shedding.Method method, Plan plan) {
        boolean decodes = Lineage.steps(plan).stream().anyMatch(Plan.Decode.class::isInstance);
        return new Shedding(priority, decodes ? Shedding.Method.INNERMOST_FLOWS : method, Expr.Constant.TRUE);
    }

    /** The condition is one on the fields of packets, whatever the query reads. */
    private static Expr keptDespite(Statement.Option where, Definitions definitions) {
        Syntax condition = ScriptParser.parseExpression(new Script(where.value(), "shed_where", null));
        Relation packets = Relation.ofPackets(where.span());
        Expr shed = Exprs.substitute(
                new RowScope(List.of(), packets, definitions).expressions().condition(condition), PacketColumns.VALUES);
        if (!Purity.isPure(shed)) {
            throw new QueryException(
                    where.span(), "shed_where must be cheap and sure; leave out tables, plug-ins and what can fail");
        }
        return Expr.Special.of(Operator.IS_NULL, Exprs.when(shed, Expr.Constant.TRUE));
    }

    private static <T extends Enum<T>> T choice(Statement.Option option, List<T> choices) {
        for (T choice : choices) {
            if (choice.name().equalsIgnoreCase(option.value())) {
                return choice;
            }
        }
        throw new QueryException(
                option.span(),
                option.name() + " is one of "
                        + choices.stream()
                                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                                .collect(joining(", ")));
    }

    private static long memoryBytes(Statement.@Nullable Option option) {
        if (option == null) {
            return 0;
        }
        long bytes = Spellings.quantity(option.value(), Spellings.SIZE_UNITS);
        if (bytes < LEAST_MEMORY_BYTES) {
            throw new QueryException(option.span(), "memory is a size of at least 1 MiB, such as 64m");
        }
        return bytes;
    }
}
