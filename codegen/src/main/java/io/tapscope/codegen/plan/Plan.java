package io.tapscope.codegen.plan;

import io.tapscope.capture.field.PacketStream;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Ordering;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a query means, before it is split into nodes. Expressions refer to the outputs of a step's input. */
public sealed interface Plan {
    List<Expr.Input> outputs();

    record Scan(PacketStream stream, @Nullable String iface, List<Expr.Input> outputs) implements Plan {
        public static Scan of(PacketStream stream, @Nullable String iface) {
            return new Scan(stream, iface, PacketColumns.OUTPUTS);
        }
    }

    /** The output of another named query. */
    record Read(String query, Plan definition) implements Plan {
        @Override
        public List<Expr.Input> outputs() {
            return definition.outputs();
        }
    }

    record Filter(Plan input, List<Expr> conditions) implements Plan {
        @Override
        public List<Expr.Input> outputs() {
            return input.outputs();
        }
    }

    record Project(Plan input, List<Expr> values, List<Expr.Input> outputs) implements Plan {
        public static Project of(Plan input, List<String> names, List<Expr> values) {
            List<Expr.Input> outputs = new ArrayList<>();
            for (int i = 0; i < values.size(); i++) {
                outputs.add(Orderings.column(i, names.get(i), values.get(i)));
            }
            return new Project(input, List.copyOf(values), outputs);
        }
    }

    /**
     * Outputs the keys and then the aggregates.
     *
     * @param maxSlots how many groups a low-level table may hold, if its memory allows
     */
    record Aggregate(Plan input, List<Expr> keys, List<AggregateCall> calls, int maxSlots, List<Expr.Input> outputs)
            implements Plan {}

    /** A FILTER clause is part of the argument, as a CASE. */
    record AggregateCall(AggregateFunction function, Expr argument, boolean distinct) {}

    /** Orders the rows of each window, with ties in the order of the stream, and keeps those from offset up to end. */
    record Sort(Plan input, List<Integer> windows, List<SortKey> keys, long offset, long end) implements Plan {
        public static final long NO_END = Long.MAX_VALUE;

        /** The ordered columns by which rows can leave before the input ends. */
        public List<Integer> releaseColumns() {
            if (!windows.isEmpty() || keys.isEmpty()) {
                return windows;
            }
            SortKey first = keys.getFirst();
            Ordering ordering = input.outputs().get(first.column()).column().ordering();
            boolean follows = ordering == (first.descending() ? Ordering.DECREASING : Ordering.INCREASING);
            return follows && !first.nullsFirst() ? List.of(first.column()) : List.of();
        }

        /** Rows wait here while the clock moves on, so the other columns lose their order. */
        @Override
        public List<Expr.Input> outputs() {
            List<Integer> released = releaseColumns();
            return input.outputs().stream()
                    .map(column -> keys.isEmpty() || column.isWindow() || released.contains(column.index())
                            ? column
                            : column.unordered())
                    .toList();
        }
    }
}
