package io.tapscope.codegen.plan;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.highlevel.join.JoinKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a plan depends on, and what it waits for. */
public final class Lineage {
    private Lineage() {}

    /** Each step of a plan once, also those of the queries that it reads. */
    public static List<Plan> steps(Plan plan) {
        List<Plan> steps = new ArrayList<>();
        collect(plan, true, Collections.newSetFromMap(new IdentityHashMap<>()), steps);
        return steps;
    }

    /** The queries that the plan names in FROM clauses, however deeply those are nested. */
    public static List<String> reads(Plan plan) {
        List<Plan> steps = new ArrayList<>();
        collect(plan, false, Collections.newSetFromMap(new IdentityHashMap<>()), steps);
        return steps.stream()
                .filter(Plan.Read.class::isInstance)
                .map(step -> ((Plan.Read) step).query())
                .distinct()
                .toList();
    }

    /** The step whose rows a plan only filters and projects. */
    public static Plan origin(Plan plan) {
        boolean selects = plan instanceof Plan.Read || plan instanceof Plan.Filter || plan instanceof Plan.Project;
        return selects ? origin(plan.inputs().getFirst()) : plan;
    }

    /** Whether a low-level node can do all of it. */
    public static boolean isSelectionOfPackets(Plan plan) {
        return origin(plan) instanceof Plan.Scan || origin(plan) instanceof Plan.Records;
    }

    public static boolean isSelectionOfTable(Plan plan) {
        return origin(plan) instanceof Plan.TableRows;
    }

    /** The keys of the parameters that are part of a window, group or join key, here or in a query that it reads. */
    public static Set<String> keyParameters(Plan plan) {
        Set<String> keys = new HashSet<>();
        parametersOfColumns(plan, keys, new IdentityHashMap<>());
        return keys;
    }

    /** Whether some step gathers rows by window. */
    public static boolean hasWindows(Plan plan) {
        return steps(plan).stream().anyMatch(step -> switch (step) {
            case Plan.Join join -> join.isBounded();
            case Plan.Slide _ -> true;
            case Plan.Updates updates ->
                Relations.windows(updates.relation()).stream()
                        .anyMatch(window -> window.clause().slideSeconds() > 0);
            default -> closes(step);
        });
    }

    /** Throws a {@link QueryException} if, on an input with no end, some step could never let go of its rows. */
    public static void requireStanding(NamedQuery query, String otherRemedy) {
        for (Plan step : steps(query.plan()).reversed()) {
            if (waitsForEver(step)) {
                Span span = switch (step) {
                    case Plan.Join join -> join.span();
                    case Plan.Lag lag -> lag.span();
                    case Plan.Updates updates -> updates.span();
                    default -> query.span();
                };
                throw new QueryException(span, faultOf(step) + otherRemedy);
            }
        }
    }

    public static boolean isStanding(Plan plan) {
        return steps(plan).stream().noneMatch(Lineage::waitsForEver);
    }

    private static boolean waitsForEver(Plan step) {
        return faultOf(step) != null && !step.inputs().stream().allMatch(Lineage::ends);
    }

    private static @Nullable String faultOf(Plan step) {
        if (step instanceof Plan.Aggregate || step instanceof Plan.Sample) {
            return closes(step)
                    ? null
                    : "these groups would never close, since no key grows with time; add one, such as time/60";
        }
        return switch (step) {
            case Plan.Apply apply
            when apply.operator().readsTicks() && apply.outputs().getFirst().ofClock() == null ->
                apply.operator().name() + " would never give a row, since its tick does not grow with time; put a"
                        + " column such as time/60 first";
            case Plan.Sort sort
            when !sort.keys().isEmpty() && sort.releaseColumns().isEmpty() ->
                "this ORDER BY would never give a row, since it has no window; group by a key such as time/60";
            case Plan.Join join
            when !join.isBounded() && !isSelectionOfTable(join.right()) ->
                join.kind() == JoinKind.GROUP
                        ? "this variable would keep every row, since it has no time bound; bound its"
                                + " time from both sides, as in X.time BETWEEN time AND time + 60"
                        : "this join would keep every row, since it has no window; equate two, as in"
                                + " A.time/60 = B.time/60, or give a band, as in B.time BETWEEN A.time AND A.time + 5";
            case Plan.Lag lag
            when !lag.keys().isEmpty()
                    && lag.within() == null
                    && lag.keys().stream().allMatch(key -> Orderings.bound(key) == null) ->
                "this lag would remember every key; let it forget, as in OVER"
                        + " (PARTITION BY srcIP ORDER BY time WITHIN 300)";
            case Plan.Updates updates
            when Relations.needsFixedFiles(updates.relation()) ->
                "a file can change while rows are in this window; look it up before the window, as in FROM (SELECT"
                        + " ... JOIN 'file.csv' ON ...) [ROWS 100]";
            default -> null;
        };
    }

    private static boolean closes(Plan step) {
        Plan grouping = step instanceof Plan.Sample sample ? sample.groups() : step;
        return grouping instanceof Plan.Aggregate
                && grouping.outputs().stream().anyMatch(column -> column.ofClock() != null);
    }

    /** Whether a LIMIT ends the stream. */
    private static boolean ends(Plan plan) {
        return (plan instanceof Plan.Sort sort && sort.windows().isEmpty() && sort.end() != Plan.Sort.NO_END)
                || (!plan.inputs().isEmpty() && plan.inputs().stream().allMatch(Lineage::ends));
    }

    private static void collect(Plan plan, boolean intoQueries, Set<Plan> seen, List<Plan> steps) {
        if (seen.add(plan)) {
            if (intoQueries || !(plan instanceof Plan.Read)) {
                plan.inputs().forEach(input -> collect(input, intoQueries, seen, steps));
            }
            steps.add(plan);
        }
    }

    private static List<Set<String>> parametersOfColumns(
            Plan plan, Set<String> keys, IdentityHashMap<Plan, List<Set<String>>> known) {
        if (known.containsKey(plan)) {
            return requireNonNull(known.get(plan));
        }
        List<Plan> inputs = plan instanceof Plan.Updates updates ? List.of(updates.relation()) : plan.inputs();
        List<Set<String>> columns = inputs.stream()
                .flatMap(input -> parametersOfColumns(input, keys, known).stream())
                .toList();
        Plan.Aggregate grouping =
                plan instanceof Plan.Sample sample ? sample.groups() : plan instanceof Plan.Aggregate own ? own : null;
        keysOf(grouping == null ? plan : grouping).forEach(key -> keys.addAll(parametersOf(List.of(key), columns)));
        List<Set<String>> outputs = new ArrayList<>();
        for (Expr.Input output : plan.outputs()) {
            int i = output.index();
            outputs.add(
                    switch (plan) {
                        case Plan.Project project ->
                            parametersOf(project.values().subList(i, i + 1), columns);
                        case Plan.Aggregate aggregate
                        when i >= aggregate.keyColumns().size() ->
                            parametersOf(
                                    aggregate
                                            .calls()
                                            .get(i - aggregate.keyColumns().size())
                                            .arguments(),
                                    columns);
                        case Plan.Aggregate aggregate ->
                            parametersOf(aggregate.keyRows().getFirst().keys().subList(i, i + 1), columns);
                        case Plan.Decode _ -> Set.of();
                        case Plan.Union _, Plan.Sample _, Plan.Apply _ ->
                            columns.stream().flatMap(Set::stream).collect(Collectors.toSet());
                        default -> i < columns.size() ? columns.get(i) : Set.of();
                    });
        }
        known.put(plan, outputs);
        return outputs;
    }

    /** What decides which rows a step holds together. */
    private static List<? extends Expr> keysOf(Plan plan) {
        return switch (plan) {
            case Plan.Aggregate aggregate ->
                Exprs.concat(
                        aggregate.keyRows().stream()
                                .flatMap(row -> row.keys().stream())
                                .toList(),
                        aggregate.lifetime() instanceof Plan.Lifetime.Session session
                                ? List.of(session.time(), session.idle(), session.active())
                                : List.of());
            case Plan.Sort sort ->
                sort.releaseColumns().stream().map(sort.input().outputs()::get).toList();
            case Plan.Join join -> join.conditions();
            case Plan.Slide slide -> List.of(slide.time());
            case Plan.Window window ->
                Exprs.concat(
                        window.partition(), Stream.ofNullable(window.nanos()).toList());
            case Plan.Updates updates ->
                Relations.repeatedParts(updates.relation()).stream()
                        .filter(Expr.Parameter.class::isInstance)
                        .toList();
            case Plan.Difference difference -> difference.outputs();
            case Plan.Lag lag ->
                lag.time() == null || lag.within() == null
                        ? lag.keys()
                        : Exprs.concat(lag.keys(), List.of(lag.time(), lag.within()));
            case Plan.Union union
            when union.column() >= 0 && !union.ofPackets() ->
                IntStream.range(0, union.inputs().size())
                        .mapToObj(i -> union.outputs()
                                .get(union.column())
                                .at(i * union.outputs().size() + union.column()))
                        .toList();
            default -> List.of();
        };
    }

    private static Set<String> parametersOf(List<Expr> values, List<Set<String>> columns) {
        Set<String> found = new HashSet<>();
        for (Expr part :
                values.stream().flatMap(value -> Exprs.parts(value).stream()).toList()) {
            if (part instanceof Expr.Parameter parameter) {
                found.add(parameter.key());
            } else if (part instanceof Expr.Input column) {
                found.addAll(columns.get(column.index()));
            }
        }
        return found;
    }
}
