package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.Grouping;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Clocks;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.type.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of GROUP BY, with a row of them for each grouping set or alternative. */
final class GroupKeys {
    /** As written; of alternatives, the first. */
    final List<Expr> values = new ArrayList<>();

    final List<Plan.KeyRow> rows = new ArrayList<>();

    /** With grouping sets, the last one is the number of the set. */
    final List<Expr.Input> columns = new ArrayList<>();

    /** The empty one, if there is one, is first. */
    final List<Set<Integer>> sets = new ArrayList<>();

    /** The item {@code SESSION(...)}. */
    final Query.@Nullable Item session;

    private final List<List<Expr>> alternatives = new ArrayList<>();

    /** Makes the named keys variables of the scope. The {@code implied} keys are in every set. */
    GroupKeys(Query query, List<Query.Item> select, List<Syntax.Name> implied, RowScope scope) {
        List<Query.Item> written = query.grouping().keys();
        List<Query.Item> items = new ArrayList<>();
        List<Integer> keyOfItem = new ArrayList<>();
        session = written.stream().filter(GroupKeys::isSession).findFirst().orElse(null);
        for (Query.Item given : written) {
            int ordinal = given.alias() == null ? QueryAnalyzer.ordinal(given.expression(), select) : -1;
            Query.Item item = ordinal < 0 ? given : select.get(ordinal);
            keyOfItem.add(
                    given.equals(session)
                            ? -1
                            : add(item, items, scope, !query.grouping().sets().isEmpty()));
        }
        record Variable(String name, Expr value, Span span) {}
        List<Variable> named = new ArrayList<>();
        for (int i = 0; i < written.size(); i++) {
            String alias = written.get(i).alias();
            if (alias != null && !written.get(i).equals(session)) {
                Syntax key = written.get(i).expression();
                named.add(new Variable(
                        alias,
                        keyOfItem.get(i) >= 0
                                ? values.get(keyOfItem.get(i))
                                : scope.expressions().analyze(key),
                        key.span()));
            }
        }
        named.forEach(variable -> scope.addGroupVariable(variable.name, variable.value, variable.span));
        List<Integer> always = implied.stream()
                .map(name -> add(new Query.Item(name, null), items, scope, true))
                .toList();
        query.grouping().sets().stream()
                .map(set -> Stream.concat(set.stream().map(keyOfItem::get).filter(key -> key >= 0), always.stream())
                        .collect(Collectors.toSet()))
                .sorted(Comparator.comparing(set -> !set.isEmpty()))
                .forEach(sets::add);
        addRows(query.span());
        addColumns(ColumnNames.of(items, scope));
    }

    /** An ordered key makes a window. */
    static List<Expr.Input> columnsOf(List<String> names, List<Expr> keys) {
        return asWindows(IntStream.range(0, keys.size())
                .mapToObj(i -> Orderings.column(i, names.get(i), keys.get(i)))
                .toList());
    }

    boolean hasTotal() {
        return sets.isEmpty() ? values.isEmpty() : sets.getFirst().isEmpty();
    }

    static boolean isSession(Query.Item item) {
        return item.expression() instanceof Syntax.Call call && call.name().equals("session");
    }

    /** Returns its number, or -1 if it is the same for all rows of a step. */
    private int add(Query.Item item, List<Query.Item> items, RowScope scope, boolean inSets) {
        List<Expr> choices = item.expression() instanceof Syntax.Call call
                        && call.name().equals(Grouping.ALTERNATIVES)
                ? Coercions.unify(scope.expressions().all(call.arguments()), call.arguments(), "mix", call.span())
                : List.of(scope.expressions().analyze(item.expression()));
        if (choices.size() == 1 && SteppingWindows.isOfStep(choices.getFirst())) {
            return -1;
        }
        if (inSets && alternatives.contains(choices)) {
            return alternatives.indexOf(choices);
        }
        alternatives.add(choices);
        values.add(choices.getFirst());
        items.add(item);
        return values.size() - 1;
    }

    private void addRows(Span span) {
        for (int number = 0; number < Math.max(1, sets.size()); number++) {
            List<Plan.KeyRow> ofSet = List.of(new Plan.KeyRow(List.of(), true));
            for (int key = 0; key < values.size(); key++) {
                List<Expr> choices = sets.isEmpty() || sets.get(number).contains(key)
                        ? alternatives.get(key)
                        : List.of(Exprs.nullOf(values.get(key)));
                ofSet = ofSet.stream()
                        .flatMap(row -> IntStream.range(0, choices.size())
                                .mapToObj(i -> new Plan.KeyRow(
                                        Exprs.concat(row.keys(), choices.subList(i, i + 1)), row.counted() && i == 0)))
                        .toList();
                if (rows.size() + ofSet.size() > QueryLimits.MAX_GROUPING_SETS) {
                    throw new QueryException(
                            span, "a row can open at most " + QueryLimits.MAX_GROUPING_SETS + " groups");
                }
            }
            List<Expr> id = sets.isEmpty() ? List.of() : List.of(Expr.Constant.of(number));
            ofSet.forEach(row -> rows.add(new Plan.KeyRow(Exprs.concat(row.keys(), id), row.counted())));
        }
    }

    private void addColumns(List<String> names) {
        List<Expr.Input> found = new ArrayList<>();
        for (int i = 0; i < rows.getFirst().keys().size(); i++) {
            int key = i;
            List<Expr> choices =
                    rows.stream().map(row -> row.keys().get(key)).distinct().toList();
            Expr.Input first =
                    Orderings.column(i, i < names.size() ? names.get(i) : "grouping_set", choices.getFirst());
            int direction = first.ordering().direction();
            boolean ordered = session == null
                    && choices.stream()
                            .allMatch(choice -> Orderings.bound(choice) != null
                                    && Orderings.of(choice).direction() == direction);
            Ordering ordering = !ordered
                    ? Ordering.NONE
                    : choices.size() == 1 ? first.ordering() : first.ordering().withBand(Double.POSITIVE_INFINITY);
            found.add(new Expr.Input(
                    i,
                    choices.stream()
                            .map(Facts::of)
                            .reduce(Facts::union)
                            .orElseThrow()
                            .column(first.name(), first.type(), ordering),
                    ordered
                            ? Clocks.slowest(
                                    choices.stream()
                                            .map(choice -> requireNonNull(Orderings.bound(choice)))
                                            .toList(),
                                    direction)
                            : null,
                    false));
        }
        columns.addAll(asWindows(found));
    }

    /**
     * Sorted keys move together. A banded one does not, so it is a window only if it is the first and none is sorted.
     */
    private static List<Expr.Input> asWindows(List<Expr.Input> keys) {
        List<Expr.Input> timed =
                keys.stream().filter(key -> key.ofClock() != null).toList();
        List<Expr.Input> sorted =
                timed.stream().filter(key -> key.ordering().isSorted()).toList();
        List<Expr.Input> windows = sorted.isEmpty() ? timed.stream().limit(1).toList() : sorted;
        return keys.stream()
                .map(key -> windows.contains(key)
                        ? new Expr.Input(
                                key.index(),
                                key.column().with(key.ordering().withBand(0).withStrict(keys.size() == 1)),
                                key.ofClock(),
                                true)
                        : key.unordered())
                .toList();
    }
}
