package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Source;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.Clocks;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.Relations;
import io.tapscope.codegen.plan.WindowTimes;
import io.tapscope.highlevel.window.StreamKind;
import io.tapscope.registry.type.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Windows of rows, or of time with different slides. The query is a relation that changes step by step, and the time of
 * a step is added only to what is reported. Until then {@link #STEP} stands for it.
 */
final class SteppingWindows implements FromWindows {
    /** Its index is past those of real columns, and before those of {@link Lags}. */
    private static final Expr.Input STEP =
            WindowTimes.endColumn(1 << 23, Orderings.CLOCK).unordered();

    private static final Expr TIMESTAMP = PacketColumns.PLACE.getFirst();

    private final Query query;
    private final List<Source.Windowed> windows;
    private final Definitions definitions;
    private final Span span;

    /** For each window that has a time, the second before which it takes no more steps. */
    private final List<Expr> bounds = new ArrayList<>();

    SteppingWindows(Query query, List<Source.Windowed> windows, Definitions definitions) {
        this.query = query;
        this.windows = windows;
        this.definitions = definitions;
        span = windows.getFirst().span();
    }

    /** Whether a value follows from the time of a step, and reads no row. */
    static boolean isOfStep(Expr value) {
        return readsStep(value)
                && Exprs.parts(value).stream().allMatch(part -> !(part instanceof Expr.Input) || part.equals(STEP));
    }

    @Override
    public Relation apply(Source.Windowed window, Relation source) {
        List<Syntax> clauses = Exprs.concat(
                window.partition(), Stream.ofNullable(window.until()).toList());
        if (clauses.stream().anyMatch(Sampling::isStateful)) {
            throw new QueryException(
                    window.span(), "a stateful function cannot stand in a window; use it in a subquery");
        }
        Expr nanos = nanosOf(source);
        if (nanos == null && (window.slideSeconds() > 0 || windows.size() > 1)) {
            throw SourceTime.missing(window.span());
        }
        Plan rows = source.plan();
        if (nanos != null) {
            Expr second = WindowTimes.over(requireNonNull(Orderings.bound(nanos)), WindowTimes.NANOS_PER_SECOND);
            bounds.add(window.slideSeconds() == 0 ? second : WindowTimes.firstEnd(second, window.slideSeconds()));
            rows = Plan.Filter.of(
                    rows,
                    nanos.equals(TIMESTAMP)
                            ? List.of()
                            : List.of(Expr.Special.of(Operator.AT_LEAST, nanos, Expr.Constant.of(0))));
        }
        // The keys are compared with those of GROUP BY, to which no column is ordered.
        List<Expr.Input> columns =
                rows.outputs().stream().map(Expr.Input::unordered).toList();
        ExpressionAnalyzer expressions = new RowScope(List.of(), columns, source.bindings(), definitions).expressions();
        Expr until = window.until() == null ? null : expressions.condition(window.until());
        return source.withoutWindowColumns()
                .with(new Plan.Window(rows, window, expressions.all(window.partition()), until, nanos));
    }

    @Override
    public @Nullable Expr timeOfStep(Syntax.Name name) {
        boolean isEnd = name.name().equalsIgnoreCase(WindowTimes.END);
        if (!WindowTimes.isColumn(name.name())) {
            return null;
        }
        if (bounds.isEmpty()) {
            throw SourceTime.missing(name.span());
        }
        if (isEnd && name.qualifier() == null) {
            return STEP;
        }
        Source.Windowed window = windows.stream()
                .filter(each -> name.qualifier() == null
                        ? each.rangeSeconds() > 0
                        : FromWindows.qualifiersOf(each).stream().anyMatch(name.qualifier()::equalsIgnoreCase))
                .findFirst()
                .orElse(null);
        if (window == null || (!isEnd && window.rangeSeconds() == 0)) {
            throw new QueryException(
                    name.span(), "only a window with a range of time has a window_start; use window_end, or min(time)");
        }
        long slide = Math.max(1, window.slideSeconds());
        Expr end = WindowTimes.times(WindowTimes.over(STEP, slide), slide);
        return isEnd ? end : WindowTimes.minus(end, window.rangeSeconds());
    }

    @Override
    public List<Expr> checked(List<Expr> conditions) {
        if (conditions.stream().anyMatch(SteppingWindows::readsStep)) {
            throw misusedStep();
        }
        return conditions;
    }

    @Override
    public Plan finish(Results results) {
        boolean isOfTime = windows.stream().allMatch(window -> window.rangeSeconds() > 0);
        StreamKind kind = query.streaming() != null
                ? query.streaming().kind()
                : isOfTime ? StreamKind.RSTREAM : StreamKind.ISTREAM;
        Relations.steps(results.input()).forEach(this::check);
        boolean isPeriodic = Relations.isPeriodic(results.input());
        checkOrder(results, kind, isPeriodic);

        List<Expr> compared = new ArrayList<>();
        for (Expr value : results.values()) {
            if (!readsStep(value)) {
                Exprs.findOrAdd(compared, value);
            } else if (!isOfStep(value) && (kind != StreamKind.RSTREAM || query.distinct())) {
                throw misusedStep();
            } else {
                Exprs.parts(value).stream()
                        .filter(part -> part instanceof Expr.Input && !part.equals(STEP))
                        .forEach(column -> Exprs.findOrAdd(compared, column));
            }
        }
        compared.addAll(compared.isEmpty() ? List.of(Expr.Constant.TRUE) : List.of());
        Results distinct = results.over(results.input(), List.of(), compared).distinct();
        Plan relation = Plan.Project.of(distinct.input(), distinct.values());

        Expr.Input end =
                WindowTimes.endColumn(compared.size(), bounds.isEmpty() ? Orderings.CLOCK : Clocks.slowest(bounds, 1));
        end = bounds.isEmpty() ? end.unordered() : isPeriodic ? end : end.ordered(Ordering.INCREASING, end.ofClock());
        List<Expr.Input> columns = Exprs.concat(relation.outputs(), List.of(end));
        UnaryOperator<Expr> reported = part -> compared.contains(part)
                ? columns.get(compared.indexOf(part))
                : part.equals(STEP) ? columns.getLast() : part;
        List<Expr> values = results.values().stream()
                .map(value -> readsStep(value)
                        ? Exprs.replaceLeaves(value, leaf -> leaf instanceof Expr.Input ? reported.apply(leaf) : leaf)
                        : reported.apply(value))
                .toList();
        return results.over(new Plan.Updates(span, relation, kind, columns), results.names(), values)
                .sorted();
    }

    /** Null if its rows have no time. A packet has one even if a subquery leaves it out. */
    private static @Nullable Expr nanosOf(Relation source) {
        List<SourceTime> times = SourceTime.candidates(source);
        if (times.isEmpty()) {
            return Lineage.origin(source.plan()) instanceof Plan.Scan ? TIMESTAMP : null;
        }
        Expr second = Orderings.bound(times.getFirst().seconds());
        if (Lineage.isSelectionOfPackets(source.plan()) && Orderings.seconds().equals(second)) {
            return TIMESTAMP;
        }
        SourceTime finest = times.stream()
                .filter(time -> Objects.equals(Orderings.bound(time.seconds()), second))
                .max(Comparator.comparingLong(SourceTime::unitsPerSecond))
                .orElseThrow();
        return WindowTimes.times(finest.value(), WindowTimes.NANOS_PER_SECOND / finest.unitsPerSecond());
    }

    private static boolean readsStep(Expr value) {
        return Exprs.parts(value).contains(STEP);
    }

    private void check(Plan step) {
        checked(Relations.expressionsOf(step));
        if (step instanceof Plan.Lag lag) {
            throw new QueryException(
                    lag.span(),
                    "lag needs a stream, and the rows in these windows come and go; use it in a subquery or an outer"
                            + " query");
        }
        List<AggregateCall> calls = step instanceof Plan.Aggregate aggregate ? aggregate.calls() : List.of();
        if (calls.stream().anyMatch(AggregateCall::isUnsplittable)) {
            throw new QueryException(
                    span,
                    "an aggregate that needs every row in order cannot follow this window; use a range of time, with"
                            + " one slide");
        }
        if (calls.stream().anyMatch(AggregateCall::dependsOnOrder)
                && Relations.leaves(step).size() > 1) {
            throw new QueryException(
                    span, "the rows of this join have no order, so none is first or last; use min or max");
        }
    }

    private void checkOrder(Results results, StreamKind kind, boolean isPeriodic) {
        boolean limits = query.limit() >= 0;
        if (isPeriodic
                ? limits && kind != StreamKind.RSTREAM
                : limits || !results.keys().isEmpty()) {
            throw new QueryException(
                    span,
                    "to rank the rows of this window, give it a SLIDE and write SELECT RSTREAM; to sort or limit its"
                            + " updates, do that in an outer query");
        }
        if (kind != StreamKind.RSTREAM) {
            results.requireSortedBySelected(kind);
        }
    }

    private QueryException misusedStep() {
        return new QueryException(
                span,
                "with this window, window_start and window_end say when a row is reported; select them on their own,"
                        + " and use them in an outer query");
    }
}
