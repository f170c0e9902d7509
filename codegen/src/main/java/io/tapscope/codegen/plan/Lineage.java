package io.tapscope.codegen.plan;

import io.tapscope.codegen.parse.QueryException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a plan depends on, and what it waits for. */
public final class Lineage {
    private Lineage() {}

    /** The query that the plan names in its FROM clause, however deeply that is nested; null if there is none. */
    public static @Nullable String reads(Plan plan) {
        return plan instanceof Plan.Read read
                ? read.query()
                : inputOf(plan).map(Lineage::reads).orElse(null);
    }

    /** The keys of the parameters that are part of a window or group key, here or in a query that it reads. */
    public static Set<String> keyParameters(Plan plan) {
        Set<String> keys = new HashSet<>();
        parametersOfColumns(plan, keys);
        return keys;
    }

    /** Whether some step gathers rows by window. */
    public static boolean hasWindows(Plan plan) {
        return (plan instanceof Plan.Aggregate && plan.outputs().stream().anyMatch(Expr.Input::isWindow))
                || inputOf(plan).map(Lineage::hasWindows).orElse(false);
    }

    /** Throws a {@link QueryException} if, on an input with no end, some step could never let go of its rows. */
    public static void requireStanding(NamedQuery query, String otherRemedy) {
        for (Plan step = query.plan(); step != null; step = inputOf(step).orElse(null)) {
            if (step instanceof Plan.Aggregate aggregate
                    && aggregate.outputs().stream().noneMatch(Expr.Input::isWindow)
                    && !ends(aggregate.input())) {
                throw new QueryException(
                        query.span(),
                        "these groups would never close, since no key grows with time; add one, such as time/60"
                                + otherRemedy);
            }
            if (step instanceof Plan.Sort sort && holdsAll(sort) && !ends(sort.input())) {
                throw new QueryException(
                        query.span(),
                        "this ORDER BY would never give a row, since it has no window; group by a key such as time/60"
                                + otherRemedy);
            }
        }
    }

    /** Whether a LIMIT ends the stream. */
    private static boolean ends(Plan plan) {
        return (plan instanceof Plan.Sort sort && sort.windows().isEmpty() && sort.end() != Plan.Sort.NO_END)
                || inputOf(plan).map(Lineage::ends).orElse(false);
    }

    private static boolean holdsAll(Plan.Sort sort) {
        return !sort.keys().isEmpty() && sort.releaseColumns().isEmpty();
    }

    private static List<Set<String>> parametersOfColumns(Plan plan, Set<String> keys) {
        Plan input = inputOf(plan).orElse(null);
        List<Set<String>> columns =
                input == null ? Collections.nCopies(plan.outputs().size(), Set.of()) : parametersOfColumns(input, keys);
        if (plan instanceof Plan.Project project) {
            return project.values().stream()
                    .map(value -> parametersOf(value, columns))
                    .toList();
        }
        if (plan instanceof Plan.Aggregate aggregate) {
            aggregate.keys().forEach(key -> keys.addAll(parametersOf(key, columns)));
            return Stream.concat(
                            aggregate.keys().stream(),
                            aggregate.calls().stream().map(Plan.AggregateCall::argument))
                    .map(value -> parametersOf(value, columns))
                    .toList();
        }
        if (plan instanceof Plan.Sort sort) {
            sort.releaseColumns().forEach(column -> keys.addAll(columns.get(column)));
        }
        return columns;
    }

    private static Set<String> parametersOf(Expr value, List<Set<String>> columns) {
        Set<String> found = new HashSet<>();
        for (Expr part : Exprs.parts(value)) {
            if (part instanceof Expr.Parameter parameter) {
                found.add(parameter.key());
            } else if (part instanceof Expr.Input column) {
                found.addAll(columns.get(column.index()));
            }
        }
        return found;
    }

    private static Optional<Plan> inputOf(Plan plan) {
        return switch (plan) {
            case Plan.Scan _, Plan.Feed _ -> Optional.empty();
            case Plan.Read read -> Optional.of(read.definition());
            case Plan.Filter filter -> Optional.of(filter.input());
            case Plan.Project project -> Optional.of(project.input());
            case Plan.Aggregate aggregate -> Optional.of(aggregate.input());
            case Plan.Sort sort -> Optional.of(sort.input());
        };
    }
}
