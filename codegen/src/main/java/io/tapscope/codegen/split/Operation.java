package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.tuple.SortKey;
import java.util.List;

/** What one node does. */
public sealed interface Operation {
    /** The order in which it needs its input. */
    default InputOrder needs() {
        return InputOrder.ANY;
    }

    /** For each row that meets all conditions, gives one row for each projection. */
    record Select(List<Expr> conditions, List<List<Expr>> projections) implements Operation {
        @Override
        public InputOrder needs() {
            boolean counts = projections.stream().flatMap(List::stream).anyMatch(Expr.RowNumber.class::isInstance);
            return counts ? InputOrder.TOTAL : InputOrder.ANY;
        }
    }

    /** Gives the rows that the run-time system supplies under this name. */
    record Feed(String name) implements Operation {}

    /** Projects packets to keys and states, and merges them in a bounded table. */
    record PartialAggregate(Select select, List<StateColumns> states, int maxSlots) implements Operation {}

    /** Merges rows of keys and states until their window closes. */
    record Aggregate(List<StateColumns> states, InputOrder readerNeeds) implements Operation {}

    /** The first {@code windowKeys} keys make a window, of which only so many rows are wanted. */
    record Sort(List<SortKey> keys, int windowKeys, long wantedPerWindow, List<Integer> releaseColumns)
            implements Operation {}

    record Limit(List<Integer> windows, long offset, long end) implements Operation {
        @Override
        public InputOrder needs() {
            return InputOrder.TOTAL;
        }
    }

    /** Which adjacent columns of a row hold one state. */
    record StateColumns(Merge merge, int first, int count) {}
}
