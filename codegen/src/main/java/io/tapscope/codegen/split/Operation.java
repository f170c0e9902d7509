package io.tapscope.codegen.split;

import io.tapscope.capture.field.Depth;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.State;
import io.tapscope.codegen.table.Table;
import io.tapscope.highlevel.join.JoinCode;
import io.tapscope.highlevel.join.JoinKind;
import io.tapscope.highlevel.window.Hop;
import io.tapscope.highlevel.window.StreamKind;
import io.tapscope.registry.cluster.TapRun;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.plugin.StreamOperator;
import io.tapscope.registry.protocol.DecoderNode;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one node does. A list of windows holds columns of its rows, each with the bound by which the clock passes it.
 */
public sealed interface Operation {
    /** The order in which it needs its input. */
    default InputOrder needs() {
        return InputOrder.TOTAL;
    }

    /** For a low-level node, what it asks of the packets; null if it reads none. */
    default @Nullable Select ofPackets() {
        return switch (this) {
            case Select select -> select;
            case PartialAggregate partial -> partial.select();
            case DecodeDatagrams decode -> decode.packets();
            default -> null;
        };
    }

    /** One whose input may come in any order. */
    sealed interface Unordered extends Operation {
        @Override
        default InputOrder needs() {
            return InputOrder.ANY;
        }
    }

    /** For each row that meets all conditions, gives one row for each projection. */
    record Select(List<Expr> conditions, List<List<Expr>> projections) implements Operation {
        public static Select where(List<Expr> conditions) {
            return new Select(conditions, List.of(List.of()));
        }

        /** Its conditions and then its values. */
        public List<Expr> expressions() {
            return Stream.concat(conditions.stream(), projections.stream().flatMap(List::stream))
                    .toList();
        }

        Select rewritten(UnaryOperator<Expr> leaves) {
            UnaryOperator<List<Expr>> all = exprs -> exprs.stream()
                    .map(expr -> Exprs.replaceLeaves(expr, leaves))
                    .toList();
            return new Select(
                    all.apply(conditions), projections.stream().map(all).toList());
        }

        /** With the expression at each column's index in place of that column. */
        Select substituted(List<? extends Expr> columns) {
            return new Select(
                    Exprs.substitute(conditions, columns),
                    projections.stream()
                            .map(values -> Exprs.substitute(values, columns))
                            .toList());
        }

        public static Select of(List<? extends Expr> values) {
            return new Select(List.of(), List.of(List.copyOf(values)));
        }

        @Override
        public InputOrder needs() {
            boolean counts = projections.stream().flatMap(List::stream).anyMatch(Expr.RowNumber.class::isInstance);
            return counts ? InputOrder.TOTAL : InputOrder.ANY;
        }
    }

    /** Gives the rows that the run-time system supplies under this name. */
    record Feed(String name) implements Unordered {}

    record TableRows(Table table) implements Unordered {}

    /** Projects packets to keys and states, and merges them in a bounded table. */
    record PartialAggregate(Select select, Groups groups, int maxSlots) implements Unordered {}

    /** Merges rows of keys and states until their window closes. */
    record Aggregate(Groups groups, InputOrder readerNeeds, boolean hasTotal) implements Unordered {}

    /** The first {@code windowKeys} keys make a window, of which only so many rows are wanted. */
    record Sort(List<SortKey> keys, int windowKeys, long wantedPerWindow, List<Expr.Input> release)
            implements Unordered {}

    /** Orders rows by one increasing integer, with ties in any order. */
    record CoarseSort(Expr.Input column) implements Unordered {}

    record Limit(List<Integer> windows, long offset, long end) implements Operation {}

    record Union() implements Unordered {}

    record Reclock(Expr clock, Expr.Input column) implements Operation {}

    /**
     * Joins two inputs or, if it has a {@code table}, one input with that.
     *
     * @param pair tests a pair of rows and, if there are {@code states}, projects it to them
     */
    record Join(
            JoinKind kind,
            Side left,
            Side right,
            Select pair,
            @Nullable Groups states,
            @Nullable TableSide table) implements Operation {}

    /**
     * One side of a join, with the windows in which its rows are {@code late}, and those that the other has
     * {@code passed}.
     */
    record Side(JoinCode.Side columns, List<Expr.Input> late, List<Expr.Input> passed) {}

    record TableSide(Table table, Select select) {}

    /** The windows of the {@code groups} pass a session that has been idle. */
    record Session(Groups groups, Expr.Input first, Expr.Input last, List<Expr.Input> late, Select timeouts)
            implements Operation {}

    /**
     * Gives the rows of each time window or, if they are slices of {@code groups}, their merges.
     *
     * @param time the column that the window's end replaces, bounded by the start of the clock's slice
     */
    record Slide(Hop hop, Expr.Input time, @Nullable Groups groups) implements Operation {}

    /** Gives each row as often as its last column says. */
    record Repeat(StreamKind kind) implements Operation {}

    /** Keeps a relation over windows on its inputs, and reports its rows with the second of their step. */
    record Updates(StagePlan relation, StreamKind kind) implements Operation {}

    record Lag(Select memory, Groups keys) implements Operation {}

    record Running(Groups groups, @Nullable Select closing, boolean emitsEmpty) implements Operation {}

    record Sample(
            Groups supergroups, Groups groups, Select where, Select cleaningWhen, Select cleaningBy, Select result)
            implements Operation {}

    record Apply(StreamOperator operator, List<Object> arguments) implements Operation {}

    /** Reassembles the datagrams at a depth from rows of their fragments, and selects from them as from packets. */
    record Defragment(Depth depth, Select select) implements Operation {}

    record Decode(DecoderNode.Use use, List<Expr> settings) implements Operation {}

    /** On the capture threads: selects packets, decodes each on its own, and gives the rows to a {@code reader}. */
    record DecodeDatagrams(Select packets, DecoderNode.Use use, Operation reader) implements Unordered {}

    /**
     * Writes its inputs as messages for a cluster.
     *
     * @param plan the fingerprint that they carry
     * @param windows those of a top-k; null for any other query
     */
    record Export(long plan, TapRun run, @Nullable List<Expr.Input> windows) implements Operation {}

    /** Rows of keys and states. */
    record Groups(Schema schema, List<StateColumns> states, List<Expr.Input> windows) {}

    /** Which adjacent columns of a row hold one state. */
    record StateColumns(State state, int first) {
        public Merge merge() {
            return state.merge();
        }

        public int count() {
            return state.columns().size();
        }
    }
}
