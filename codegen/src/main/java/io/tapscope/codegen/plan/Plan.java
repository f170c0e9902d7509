package io.tapscope.codegen.plan;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.parse.Source;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.table.Table;
import io.tapscope.highlevel.join.JoinKind;
import io.tapscope.highlevel.window.Hop;
import io.tapscope.highlevel.window.StreamKind;
import io.tapscope.registry.plugin.StreamOperator;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a query means, before it is split into nodes. Expressions refer to the outputs of a step's input. */
public sealed interface Plan {
    List<Expr.Input> outputs();

    default List<Plan> inputs() {
        return List.of();
    }

    /** A step with one input. */
    sealed interface Unary extends Plan {
        Plan input();

        @Override
        default List<Plan> inputs() {
            return List.of(input());
        }
    }

    /** The rows of a feed. Like packets, they end in the two columns of their place. */
    record Records(FeedSchema feed, List<Expr.Input> outputs) implements Plan {
        public static Records of(FeedSchema feed) {
            List<Expr.Input> fields = new ArrayList<>();
            for (Column column : feed.schema().columns()) {
                Expr ofClock = fields.size() == feed.clock() ? Clocks.valueAt(column, feed.nanosPerUnit()) : null;
                fields.add(new Expr.Input(fields.size(), column, ofClock, false));
            }
            return new Records(feed, Exprs.pair(fields, PacketColumns.outputsOf(PacketColumns.PLACE)));
        }
    }

    record TableRows(Table table) implements Plan {
        @Override
        public List<Expr.Input> outputs() {
            return Feed.of(table.name(), table.schema()).outputs();
        }
    }

    /** The same rows under a clock that follows one of their columns. */
    record Reclock(Plan input, int column, List<Expr.Input> outputs) implements Unary {
        static Reclock of(Plan input, int column) {
            return new Reclock(
                    input,
                    column,
                    input.outputs().stream()
                            .map(each -> each.ordered(
                                    each.ordering(), each.index() == column ? Clocks.valueAt(each.column(), 1) : null))
                            .toList());
        }
    }

    /**
     * Conditions and aggregates see the left columns and then the right ones.
     *
     * @param isBounded whether the conditions let go of the rows of both sides as time passes
     */
    record Join(
            Span span,
            JoinKind kind,
            Plan left,
            Plan right,
            List<Expr> conditions,
            List<AggregateCall> calls,
            boolean isBounded,
            List<Expr.Input> outputs)
            implements Plan {
        @Override
        public List<Plan> inputs() {
            return List.of(left, right);
        }
    }

    /**
     * Rows in the order of their packets if all inputs are selections, or else of {@code column}, unless that is -1.
     */
    record Union(List<Plan> inputs, boolean ofPackets, int column, List<Expr.Input> outputs) implements Plan {}

    /**
     * Outputs each row and then the {@code values} of the one before it with the same keys, unless its {@code time} is
     * no longer {@code within} reach.
     */
    record Lag(
            Span span,
            Plan input,
            List<Expr> keys,
            List<Expr> values,
            @Nullable Expr time,
            @Nullable Expr within,
            List<Expr.Input> outputs)
            implements Unary {}

    /**
     * Each row once for each of its time windows, window by window, and behind it the window's end.
     *
     * @param time in seconds
     * @param paned whether an aggregation cuts time evenly, instead of twice for each slide
     */
    record Slide(Plan input, Expr time, Hop hop, boolean paned, List<Expr.Input> outputs) implements Unary {
        public static Slide of(Plan input, Expr time, Hop hop, boolean paned) {
            List<Expr.Input> columns =
                    input.outputs().stream().map(Expr.Input::unordered).toList();
            Expr bound = WindowTimes.firstEnd(requireNonNull(Orderings.bound(time)), hop.slide());
            return new Slide(
                    input,
                    time,
                    hop,
                    paned,
                    Exprs.concat(columns, List.of(WindowTimes.endColumn(columns.size(), bound))));
        }

        public Expr.Input end() {
            return outputs.getLast();
        }
    }

    /** The rows that each time window has gained or lost against the one before. The first column is its end. */
    record Difference(Plan input, StreamKind kind, long slide, int maxSlots) implements Unary {
        @Override
        public List<Expr.Input> outputs() {
            return input.outputs().stream()
                    .map(column -> column.index() == 0
                            ? WindowTimes.endColumn(0, requireNonNull(column.ofClock()))
                            : column.unordered())
                    .toList();
        }
    }

    /**
     * The rows of a stream that are in a window at each step. It stands only in the relation of {@link Updates}.
     *
     * @param clause has its range, slide and number of rows
     * @param nanos a row's time, if it has one; a packet's own timestamp also gives the row that packet's place
     */
    record Window(
            Plan input,
            Source.Windowed clause,
            List<Expr> partition,
            @Nullable Expr until,
            @Nullable Expr nanos) implements Unary {
        @Override
        public List<Expr.Input> outputs() {
            return input.outputs().stream().map(Expr.Input::unordered).toList();
        }
    }

    /**
     * Reports a relation over windows and tables, step by step, with the second of the step behind each row. Its inputs
     * are those of the windows, since the steps of the relation follow other rules than those of a stream.
     */
    record Updates(Span span, Plan relation, StreamKind kind, List<Expr.Input> outputs) implements Plan {
        @Override
        public List<Plan> inputs() {
            return Relations.leaves(relation).stream()
                    .map(leaf -> leaf instanceof Window window ? window.input() : leaf)
                    .toList();
        }
    }

    /** The sampling operator. Its clauses see a row, and from {@link #TOTALS} on the aggregates of its supergroup. */
    record Sample(
            Aggregate groups,
            List<Integer> supergroup,
            List<Expr> where,
            Expr cleaningWhen,
            Expr cleaningBy,
            List<Expr> having,
            List<Expr> values,
            List<Expr.Input> outputs)
            implements Unary {
        public static final int TOTALS = 1 << 20;

        @Override
        public Plan input() {
            return groups.input();
        }
    }

    /** A mining operator, or that of a plug-in. */
    record Apply(Plan input, StreamOperator operator, List<Object> arguments, List<Expr.Input> outputs)
            implements Unary {}

    /** A selection of packets, with whole datagrams in place of their fragments. */
    record Defragment(Plan input) implements Unary {
        @Override
        public List<Expr.Input> outputs() {
            return input.outputs();
        }
    }

    /**
     * The rows that a protocol decodes from a selection of packets. They end in a column without a name.
     *
     * @param where on the fields of the deepest packets
     * @param keys what tells conversations apart, besides their addresses and ports
     */
    record Decode(
            Plan input,
            Protocol protocol,
            Expr where,
            Map<Integer, Expr> datagramColumns,
            List<Expr> settings,
            List<Expr> keys,
            List<Expr.Input> outputs)
            implements Unary {}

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
                        outputs.size(), column, column.ordering().isOrdered() ? Orderings.seconds() : null, false));
            }
            return new Feed(name, outputs);
        }
    }

    /** The output of another named query. */
    record Read(String query, Plan definition) implements Plan {
        @Override
        public List<Plan> inputs() {
            return List.of(definition);
        }

        @Override
        public List<Expr.Input> outputs() {
            return definition.outputs();
        }
    }

    record Filter(Plan input, List<Expr> conditions) implements Unary {
        public static Plan of(Plan input, List<Expr> conditions) {
            return conditions.isEmpty() ? input : new Filter(input, List.copyOf(conditions));
        }

        @Override
        public List<Expr.Input> outputs() {
            return input.outputs();
        }
    }

    record Project(Plan input, List<Expr> values, List<Expr.Input> outputs) implements Unary {
        public static Project of(Plan input, List<String> names, List<? extends Expr> values) {
            List<Expr.Input> outputs = new ArrayList<>();
            for (int i = 0; i < values.size(); i++) {
                Expr.Input column = Orderings.column(i, names.get(i), values.get(i));
                // An order within groups needs their columns.
                List<String> group = column.ordering().group().stream()
                        .flatMap(name -> IntStream.range(0, values.size())
                                .filter(place -> values.get(place) instanceof Expr.Input kept
                                        && kept.name().equalsIgnoreCase(name))
                                .limit(1)
                                .mapToObj(names::get))
                        .toList();
                outputs.add(
                        column.ordering().group().isEmpty()
                                ? column
                                : group.size() < column.ordering().group().size()
                                        ? column.unordered()
                                        : column.ordered(column.ordering().inGroup(group), null));
            }
            return new Project(input, List.copyOf(values), outputs);
        }

        /** Names each column after its value. */
        public static Project of(Plan input, List<? extends Expr> values) {
            return of(input, values.stream().map(ExprText::of).toList(), values);
        }
    }

    /**
     * Outputs the keys and then the aggregates.
     *
     * @param keyRows the groups that each row belongs to
     * @param maxSlots how many groups a low-level table may hold, if its memory allows
     */
    record Aggregate(
            Plan input,
            List<KeyRow> keyRows,
            List<AggregateCall> calls,
            Lifetime lifetime,
            int maxSlots,
            List<Expr.Input> outputs)
            implements Unary {
        /** With one group for each row, which closes with its window. */
        public static Aggregate of(
                Plan input, List<Expr> keys, List<AggregateCall> calls, int maxSlots, List<Expr.Input> outputs) {
            return new Aggregate(
                    input,
                    List.of(new KeyRow(List.copyOf(keys), true)),
                    calls,
                    new Lifetime.Window(keys.isEmpty()),
                    maxSlots,
                    outputs);
        }

        public List<Expr.Input> keyColumns() {
            return outputs.subList(0, keyRows.getFirst().keys().size());
        }

        /** All that it computes from a row. */
        public List<Expr> rowExpressions() {
            return Stream.concat(
                            keyRows.stream().flatMap(row -> row.keys().stream()),
                            calls.stream().flatMap(call -> call.arguments().stream()))
                    .toList();
        }
    }

    /** The keys of a group. If the row is not {@code counted} there, it only makes the group exist. */
    record KeyRow(List<Expr> keys, boolean counted) {}

    /** When a group ends. */
    sealed interface Lifetime {
        /** With its window. If it {@code hasTotal}, the group whose keys are NULL or 0 exists even without rows. */
        record Window(boolean hasTotal) implements Lifetime {}

        /**
         * At the end of the first window in which {@code closing} holds, or of its own if that is null.
         *
         * @param ticks gives the windows that have any packet
         */
        record Running(@Nullable Expr closing, boolean emitsEmpty, Plan ticks) implements Lifetime {}

        /** After a timeout. The first two aggregates are the earliest and the latest {@code time}. */
        record Session(Expr time, Expr idle, Expr active) implements Lifetime {}
    }

    /** Orders the rows of each window, with ties in the order of the stream, and keeps those from offset up to end. */
    record Sort(Plan input, List<Integer> windows, List<SortKey> keys, long offset, long end) implements Unary {
        public static final long NO_END = Long.MAX_VALUE;

        /** The ordered columns by which rows can leave before the input ends. */
        public List<Integer> releaseColumns() {
            if (!windows.isEmpty() || keys.isEmpty()) {
                return windows;
            }
            SortKey first = keys.getFirst();
            Expr.Input column = input.outputs().get(first.column());
            boolean follows =
                    column.ofClock() != null && column.ordering().direction() == (first.descending() ? -1 : 1);
            return follows && !first.nullsFirst() ? List.of(first.column()) : List.of();
        }

        /** Rows wait here while the clock moves on, so the other columns lose their order. */
        @Override
        public List<Expr.Input> outputs() {
            List<Integer> released = releaseColumns();
            return input.outputs().stream()
                    .map(column -> keys.isEmpty()
                            ? column
                            : column.isWindow() || released.contains(column.index())
                                    ? new Expr.Input(
                                            column.index(),
                                            column.column()
                                                    .with(column.ordering().withBand(0)),
                                            column.ofClock(),
                                            column.isWindow())
                                    : column.unordered())
                    .toList();
        }
    }
}
