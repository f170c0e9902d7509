package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.highlevel.window.StreamKind;
import io.tapscope.registry.tuple.SortKey;
import java.util.ArrayList;
import java.util.List;

/**
 * A select list over a plan, with DISTINCT, ORDER BY and LIMIT still to do.
 *
 * @param names those of the first values; the others are only sorted by
 */
record Results(Query query, Plan input, List<String> names, List<Expr> values, List<SortKey> keys, int maxSlots) {
    Results over(Plan other, List<String> otherNames, List<? extends Expr> otherValues) {
        return new Results(query, other, otherNames, List.copyOf(otherValues), keys, maxSlots);
    }

    Results distinct() {
        if (!query.distinct()) {
            return this;
        }
        List<Expr.Input> columns = GroupKeys.columnsOf(allNames(values), values);
        return over(Plan.Aggregate.of(input, values, List.of(), maxSlots, columns), names, columns);
    }

    /** For rows that are compared before they are sorted. */
    void requireSortedBySelected(StreamKind kind) {
        for (int i = 0; i < keys.size(); i++) {
            if (keys.get(i).column() >= names.size()) {
                throw new QueryException(
                        query.orderBy().get(i).expression().span(),
                        "with " + kind + ", what is sorted by must be in the select list");
            }
        }
    }

    /** With ORDER BY and LIMIT. */
    Plan sorted() {
        return sort(query.offset(), query.limit() < 0 ? Plan.Sort.NO_END : query.offset() + query.limit());
    }

    /** With ORDER BY alone. */
    Plan ordered() {
        return sort(0, Plan.Sort.NO_END);
    }

    /** The window's columns go through the sort too, even if they are not selected. */
    private Plan sort(long offset, long end) {
        if (keys.isEmpty() && end == Plan.Sort.NO_END) {
            return Plan.Project.of(input, names, values.subList(0, names.size()));
        }
        List<Expr> all = new ArrayList<>(values);
        List<Integer> windows = input.outputs().stream()
                .filter(Expr.Input::isWindow)
                .map(column -> Exprs.findOrAdd(all, column))
                .toList();
        Plan sorted = new Plan.Sort(Plan.Project.of(input, allNames(all), all), windows, keys, offset, end);
        return Plan.Project.of(sorted, names, List.copyOf(sorted.outputs().subList(0, names.size())));
    }

    private List<String> allNames(List<Expr> all) {
        return Exprs.concat(
                names,
                all.subList(names.size(), all.size()).stream().map(ExprText::of).toList());
    }
}
