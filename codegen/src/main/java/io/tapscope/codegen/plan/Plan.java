package io.tapscope.codegen.plan;

import io.tapscope.capture.field.PacketStream;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.List;

/** What a query means, before it is split into nodes. Expressions refer to the outputs of a step's input. */
public sealed interface Plan {
    List<Expr.Input> outputs();

    /** With no {@code interfaces}, it reads all. */
    record Scan(PacketStream stream, List<String> interfaces, List<Expr.Input> outputs) implements Plan {
        public static Scan of(PacketStream stream, List<String> interfaces) {
            return new Scan(stream, interfaces, PacketColumns.OUTPUTS);
        }
    }

    /** Rows that the run-time system supplies under this name. An ordered column is the clock's second. */
    record Feed(String name, List<Expr.Input> outputs) implements Plan {
        public static Feed of(String name, Schema schema) {
            List<Expr.Input> outputs = new ArrayList<>();
            for (Column column : schema.columns()) {
                outputs.add(new Expr.Input(
                        outputs.size(),
                        column,
                        column.ordering() == Ordering.NONE ? null : Orderings.seconds(),
                        false));
            }
            return new Feed(name, outputs);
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
