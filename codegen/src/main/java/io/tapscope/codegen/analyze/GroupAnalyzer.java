package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.parse.Grouping;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the plan of a query's groups, once its select list has asked for its aggregates. */
final class GroupAnalyzer {
    private final Query query;
    private final Grouping grouping;
    private final Definitions definitions;
    private final RowScope rows;
    private final GroupScope groups;
    private final Plan.Lifetime.@Nullable Session session;
    private final boolean emitsEmpty;
    private final boolean samples;

    GroupAnalyzer(Query query, Relation relation, RowScope rows, GroupKeys keys, Definitions definitions) {
        this.query = query;
        this.rows = rows;
        this.definitions = definitions;
        grouping = query.grouping();
        emitsEmpty = definitions.emitsEmptyWindows(query);
        samples = Sampling.isUsedBy(query);
        if (emitsEmpty && grouping.equals(Grouping.NONE)) {
            throw new QueryException(
                    query.span(),
                    "empty_windows is for the GROUP BY of this SELECT, which has none; make the grouping a"
                            + " named query with that option");
        }
        if (emitsEmpty) {
            keys.columns.replaceAll(key -> key.isWindow() ? key : key.orNull());
        }
        groups = new GroupScope(query, relation, rows, keys, definitions);
        session = keys.session == null ? null : groups.startSessions(keys.session);
        requireOneKind();
    }

    Listings listings() {
        return groups.listings;
    }

    ExpressionAnalyzer expressions() {
        return groups.expressions();
    }

    /**
     * The groups that pass HAVING. The {@code values} are rewritten if the plan computes them itself.
     *
     * @param stateful the conditions of WHERE that are not among the {@code where}, since they depend on the sample
     */
    Plan plan(Plan source, List<Expr> where, List<Syntax> stateful, List<Expr> having, List<Expr> values) {
        ExpressionAnalyzer results = groups.expressions();
        Expr closing = optional(grouping.closingWhen(), results);
        Expr cleaningWhen = optional(grouping.cleaningWhen(), results);
        Expr cleaningBy = optional(grouping.cleaningBy(), results);
        rows.sampleIn(groups);
        List<Expr> sampled =
                stateful.stream().map(rows.expressions()::condition).toList();
        List<List<Expr>> suchThat = groups.variables().conditions();

        List<AggregateCall> calls = groups.calls.stream()
                .filter(call -> call.variable() == GroupScope.OWN_ROWS)
                .map(GroupScope.Collected::call)
                .toList();
        calls = session != null || calls.stream().anyMatch(AggregateCall::isUnsplittable)
                ? AggregateCalls.inOnePass(calls, query.span())
                : calls;
        int keys = groups.keys.columns.size();
        List<Expr.Input> outputs = Exprs.from(
                0,
                groups.outputs.stream()
                        .filter(column -> column.index() < keys
                                || groups.calls.get(column.index() - keys).variable() == GroupScope.OWN_ROWS)
                        .toList());
        Plan.Lifetime lifetime = session != null
                ? session
                : closing != null || emitsEmpty
                        ? new Plan.Lifetime.Running(closing, emitsEmpty, ticks(source))
                        : new Plan.Lifetime.Window(groups.keys.hasTotal());
        List<Expr> computed =
                new Plan.Aggregate(source, groups.keys.rows, calls, lifetime, 0, outputs).rowExpressions();
        List<Expr> conditions = PartialCalls.with(
                Exprs.concat(where, session == null ? List.of() : List.of(Exprs.isNotNull(session.time()))), computed);
        var aggregate = new Plan.Aggregate(
                Plan.Filter.of(source, conditions), groups.keys.rows, calls, lifetime, definitions.maxSlots(), outputs);
        if (!samples) {
            return Plan.Filter.of(groups.variables().plan(aggregate, suchThat), PartialCalls.with(having, values));
        }
        if (calls.stream().anyMatch(call -> call.distinct() || call instanceof AggregateCall.Custom)) {
            throw new QueryException(
                    query.span(),
                    "a sampling query cannot use DISTINCT or a sketch; apply those to its rows in another query");
        }
        // The windows go along, for ORDER BY and LIMIT.
        List<Expr> given = Exprs.concat(
                values, outputs.stream().filter(Expr.Input::isWindow).toList());
        List<Expr.Input> columns = Plan.Project.of(aggregate, given).outputs();
        Plan sample = new Plan.Sample(
                aggregate,
                grouping.supergroup().stream().map(this::keyOf).toList(),
                sampled,
                Objects.requireNonNullElse(cleaningWhen, new Expr.Constant(Type.BOOL, 0L)),
                Objects.requireNonNullElse(cleaningBy, Expr.Constant.TRUE),
                PartialCalls.with(having, values),
                given,
                columns);
        IntStream.range(0, values.size()).forEach(i -> values.set(i, columns.get(i)));
        return sample;
    }

    private int keyOf(Syntax name) {
        if (groups.expressions().analyze(name) instanceof Expr.Input key && key.index() < groups.keys.columns.size()) {
            return key.index();
        }
        throw new QueryException(name.span(), "SUPERGROUP takes keys of GROUP BY");
    }

    /** The windows in which the source has any packet or, if it has no packets, any row. */
    private Plan ticks(Plan source) {
        List<Expr.Input> windows =
                groups.keys.columns.stream().filter(Expr.Input::isWindow).toList();
        if (windows.size() != 1) {
            throw new QueryException(
                    query.span(),
                    (emitsEmpty ? "empty_windows" : "CLOSING_WHEN")
                            + " needs exactly one key that grows with time, such as time/60");
        }
        Expr.Input window = windows.getFirst();
        Plan root = source;
        while (!root.inputs().isEmpty() && !(root instanceof Plan.Reclock)) {
            root = root.inputs().getFirst();
        }
        root = root instanceof Plan.Scan scan ? Plan.Scan.of(PacketStream.ALL.getFirst(), scan.interfaces()) : root;
        boolean hasClock = root instanceof Plan.Scan || root instanceof Plan.Records;
        Expr key = hasClock ? onRoot(windowAtClock(window, source), root) : groups.keys.values.get(window.index());
        Expr.Input column = new Expr.Input(
                0, Facts.of(key).column(window.name(), key.type(), window.ordering()), window.ofClock(), true);
        return Plan.Aggregate.of(
                Plan.Filter.of(hasClock ? root : source, List.of(Exprs.isNotNull(key))),
                List.of(key),
                List.of(),
                Integer.MAX_VALUE,
                List.of(column));
    }

    /** The bound of a join or a session trails the clock, and the windows are those of the packets themselves. */
    private Expr windowAtClock(Expr.Input window, Plan source) {
        boolean trails = Lineage.steps(source).stream()
                .anyMatch(step -> step instanceof Plan.Join
                        || (step instanceof Plan.Aggregate inner && inner.lifetime() instanceof Plan.Lifetime.Session));
        return !trails
                ? requireNonNull(window.ofClock())
                : Exprs.replaceLeaves(
                        groups.keys.values.get(window.index()),
                        leaf -> leaf instanceof Expr.Input column
                                ? withoutLag(requireNonNull(column.ofClock()))
                                : leaf);
    }

    /** Uses a packet's second where that will do, since offload has no finer time. */
    private static Expr onRoot(Expr ofClock, Plan root) {
        if (root instanceof Plan.Scan && ofClock.equals(Orderings.seconds())) {
            return root.outputs().getFirst();
        }
        return ofClock.equals(Orderings.CLOCK)
                ? root.outputs().get(root.outputs().size() - PacketColumns.PLACE.size())
                : ofClock.operands().isEmpty()
                        ? ofClock
                        : Exprs.withOperands(
                                ofClock,
                                ofClock.operands().stream()
                                        .map(part -> onRoot(part, root))
                                        .toList());
    }

    private static Expr withoutLag(Expr bound) {
        return bound instanceof Expr.Call call
                        && call.operands().size() == 2
                        && Set.of("+", "-").contains(call.function().name())
                        && Orderings.isConstant(call.operands().getLast())
                ? withoutLag(call.operands().getFirst())
                : bound;
    }

    private void requireOneKind() {
        List<String> kinds = new ArrayList<>();
        kinds.addAll(session == null ? List.of() : List.of("SESSION"));
        kinds.addAll(samples ? List.of("sampling") : List.of());
        kinds.addAll(
                grouping.closingWhen() != null
                        ? List.of("CLOSING_WHEN")
                        : emitsEmpty ? List.of("empty_windows") : List.of());
        kinds.addAll(
                groups.keys.rows.size() > 1 || !groups.keys.sets.isEmpty()
                        ? List.of("grouping sets or alternatives")
                        : List.of());
        kinds.addAll(samples && !grouping.variables().isEmpty() ? List.of("SUCH THAT") : List.of());
        if (kinds.size() > 1) {
            throw new QueryException(
                    query.span(),
                    "one query cannot have both " + kinds.get(0) + " and " + kinds.get(1)
                            + "; do one of them in a subquery");
        }
        if (grouping.closingWhen() != null && !grouping.variables().isEmpty()) {
            throw new QueryException(
                    query.span(),
                    "one query cannot have both CLOSING_WHEN and SUCH THAT; do one of them in a subquery");
        }
    }

    private static @Nullable Expr optional(@Nullable Syntax clause, ExpressionAnalyzer expressions) {
        return clause == null ? null : expressions.condition(clause);
    }
}
