package io.tapscope.codegen.split;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.JoinTerms;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.highlevel.join.JoinCode;
import io.tapscope.registry.cluster.TopK;
import io.tapscope.registry.node.InputOrder;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a query once more, for many taps. A tap runs it up to the first aggregation or sort, and that node too. The
 * cluster then repeats the node over the rows of all taps, which gives the same as if they had been one stream.
 */
public final class ClusterSplitter {
    private final NamedQuery query;
    private final Map<String, NodePlan> nodes = new LinkedHashMap<>();
    private final Set<String> onTap = new HashSet<>();
    private final Map<String, BitSet> positions = new HashMap<>();
    private final List<ClusterPlan.Port> ports = new ArrayList<>();
    private final Builder tap = new Builder("tap");
    private final Builder partitioned = new Builder("part");
    private final Builder last = new Builder("end");

    private ClusterSplitter(List<QueryPlan> queries) {
        query = queries.getLast().query();
        queries.forEach(each -> each.nodes().forEach(node -> nodes.put(node.name(), node)));
    }

    /**
     * Splits the last of these queries, which come after those that they read.
     *
     * @throws QueryException if it cannot be distributed
     */
    public static ClusterPlan split(List<QueryPlan> queries) {
        return new ClusterSplitter(queries).split();
    }

    private ClusterPlan split() {
        for (NodePlan node : nodes.values()) {
            if (node.operation() instanceof Operation.Decode || node.operation() instanceof Operation.Defragment) {
                keepOnTap(node);
            } else if (isStateless(node.operation())
                    ? readsOnlyTap(node)
                    : node.inputs().isEmpty()) {
                onTap.add(node.name());
            }
        }
        nodes.values()
                .forEach(node -> refuse(
                        onTap.contains(node.name())
                                ? ClusterLimits.onTap(
                                        node.operation(), query.service().routing())
                                : ClusterLimits.inCluster(node.operation())));
        last.outputs.add(atEnd(nodeOf(query.name())));
        List<NodePlan> cuts = nodes.values().stream().filter(this::isCut).toList();
        TopK topK = ports.size() == 1 ? TopKs.of(cuts.getFirst(), this::onlyReaderOf) : null;
        return new ClusterPlan(query, tap.stage(), ports, partitioned.stage(), last.stage(), topK);
    }

    /** Where the rows of a node are in the last stage. */
    private NodePlan.Upstream atEnd(NodePlan node) {
        NodePlan.Upstream known = last.copies.get(node.name());
        if (known != null) {
            return known;
        }
        refuse(onTap.contains(node.name()) ? ClusterLimits.unordered() : null);
        List<NodePlan> inputs = inputsOf(node);
        NodePlan.Upstream copy;
        if (isCut(node)) {
            copy = last.add(List.of(gather(merged(node))), node.operation(), node.schema());
        } else if (node.operation() instanceof Operation.Join join) {
            boolean divides = join.table() == null
                    && join.left().columns().hash() != JoinCode.ABSENT
                    && inputs.stream().allMatch(input -> isCut(input) && input.operation() instanceof Operation.Sort);
            copy = divides
                    ? joinedByKey(node, join)
                    : last.join(inputs.stream().map(this::atEnd).toList(), join, node.schema());
        } else {
            copy = last.add(inputs.stream().map(this::atEnd).toList(), node.operation(), node.schema());
        }
        last.copies.put(node.name(), copy);
        return copy;
    }

    /** The rows of all taps for an aggregation or a sort, as far as partitions can take them. */
    private NodePlan.Upstream merged(NodePlan cut) {
        if (!(cut.operation() instanceof Operation.Aggregate aggregate)) {
            return port(cut, sortedOnTap(cut), List.of());
        }
        // In the order of their keys, a replay numbers its rows alike each time.
        Operation local = new Operation.Aggregate(aggregate.groups(), InputOrder.TOTAL, false);
        NodePlan.Upstream rows = port(
                cut,
                tap.add(List.of(copiedToTap(inputsOf(cut).getFirst())), local, cut.schema()),
                IntStream.range(0, cut.schema().keyColumns()).boxed().toList());
        return partitioned.add(
                List.of(rows), new Operation.Aggregate(aggregate.groups(), InputOrder.ANY, false), cut.schema());
    }

    /** A sort may keep more rows than are wanted, and not always the same, so a tap cuts them off or keeps all. */
    private NodePlan.Upstream sortedOnTap(NodePlan cut) {
        Operation.Sort sort = (Operation.Sort) cut.operation();
        long wanted = sort.windowKeys() > 0 || sort.release().isEmpty() ? sort.wantedPerWindow() : Plan.Sort.NO_END;
        NodePlan.Upstream sorted = tap.add(
                List.of(copiedToTap(inputsOf(cut).getFirst())),
                new Operation.Sort(sort.keys(), sort.windowKeys(), wanted, sort.release()),
                cut.schema());
        List<Integer> windows = sort.keys().stream()
                .limit(sort.windowKeys())
                .map(SortKey::column)
                .toList();
        return wanted == Plan.Sort.NO_END
                ? sorted
                : tap.add(List.of(sorted), new Operation.Limit(windows, 0, wanted), cut.schema());
    }

    /** Each partition joins the rows of its keys. A sort then puts the pairs in the order that one join gives. */
    private NodePlan.Upstream joinedByKey(NodePlan node, Operation.Join join) {
        List<NodePlan.Upstream> sides = new ArrayList<>();
        for (NodePlan cut : inputsOf(node)) {
            boolean isLeft = sides.isEmpty();
            NodePlan.Upstream rows =
                    tap.add(List.of(sortedOnTap(cut)), hashing("Common hash", join, isLeft), cut.schema());
            int hash = (isLeft ? join.left() : join.right()).columns().hash();
            sides.add(partitioned.add(List.of(port(cut, rows, List.of(hash))), cut.operation(), cut.schema()));
        }
        Operation.Sort left = (Operation.Sort) inputsOf(node).getFirst().operation();
        Operation.Sort right = (Operation.Sort) inputsOf(node).getLast().operation();
        int width = sides.getFirst().schema().size();
        List<SortKey> order = Exprs.concat(
                left.keys(),
                right.keys().stream()
                        .filter(_ -> join.kind().givesRightColumns())
                        .map(key -> new SortKey(width + key.column(), key.descending(), key.nullsFirst()))
                        .toList());
        return last.add(
                List.of(gather(partitioned.join(sides, join, node.schema()))),
                new Operation.Sort(order, 0, Plan.Sort.NO_END, left.release()),
                node.schema());
    }

    /** Gives one side's rows another hash of their keys. */
    private static Operation.Select hashing(String function, Operation.Join join, boolean isLeft) {
        JoinCode.Side side = (isLeft ? join.left() : join.right()).columns();
        List<Expr> keys = JoinTerms.of(
                        join.pair().conditions(), join.left().columns().schema().size())
                .keys()
                .stream()
                .map(isLeft ? JoinTerms.Pair::left : JoinTerms.Pair::right)
                .toList();
        return Operation.Select.of(IntStream.range(0, side.schema().size())
                .mapToObj(i -> i == side.hash()
                        ? JoinSplitter.hashOf(function, keys)
                        : new Expr.Input(i, side.schema().column(i), null, false))
                .toList());
    }

    private NodePlan.Upstream port(NodePlan cut, NodePlan.Upstream rows, List<Integer> keys) {
        BitSet columns = requireNonNull(positions.get(cut.inputs().getFirst().name()));
        ports.add(new ClusterPlan.Port(
                rows.schema(), keys, columns.stream().boxed().toList()));
        tap.outputs.add(rows);
        partitioned.inputs.add(rows);
        return rows;
    }

    private NodePlan.Upstream gather(NodePlan.Upstream rows) {
        partitioned.outputs.add(rows);
        last.inputs.add(rows);
        return rows;
    }

    private NodePlan.Upstream copiedToTap(NodePlan node) {
        NodePlan.Upstream copy = tap.copies.get(node.name());
        if (copy == null) {
            copy = tap.add(inputsOf(node).stream().map(this::copiedToTap).toList(), node.operation(), node.schema());
            tap.copies.put(node.name(), copy);
            positions.put(node.name(), positionsOf(node));
        }
        return copy;
    }

    private BitSet positionsOf(NodePlan node) {
        BitSet read = new BitSet();
        node.inputs().forEach(input -> read.or(requireNonNull(positions.get(input.name()))));
        if (node.operation() instanceof Operation.Union) {
            return read;
        }
        BitSet own = new BitSet();
        Operation.Select select = node.operation() instanceof Operation.DecodeDatagrams
                ? null
                : node.operation().ofPackets();
        for (List<Expr> row : select == null ? List.<List<Expr>>of() : select.projections()) {
            for (int i = 0; i < row.size(); i++) {
                if (row.get(i).equals(PacketColumns.PLACE.getLast())
                        || (row.get(i) instanceof Expr.Input column && read.get(column.index()))) {
                    own.set(i);
                }
            }
        }
        return own;
    }

    private boolean isCut(NodePlan node) {
        return !onTap.contains(node.name())
                && readsOnlyTap(node)
                && (node.operation() instanceof Operation.Aggregate || node.operation() instanceof Operation.Sort);
    }

    private static boolean isStateless(Operation operation) {
        return operation instanceof Operation.Union
                || (operation instanceof Operation.Select && operation.needs() == InputOrder.ANY);
    }

    private boolean readsOnlyTap(NodePlan node) {
        return node.inputs().stream().allMatch(input -> onTap.contains(input.name()));
    }

    private void keepOnTap(NodePlan node) {
        onTap.add(node.name());
        inputsOf(node).forEach(this::keepOnTap);
    }

    private @Nullable NodePlan onlyReaderOf(NodePlan node) {
        List<NodePlan> readers = nodes.values().stream()
                .filter(other ->
                        other.inputs().stream().anyMatch(input -> input.name().equals(node.name())))
                .toList();
        return readers.size() == 1 ? readers.getFirst() : null;
    }

    private List<NodePlan> inputsOf(NodePlan node) {
        return node.inputs().stream().map(input -> nodeOf(input.name())).toList();
    }

    private NodePlan nodeOf(String name) {
        return requireNonNull(nodes.get(name));
    }

    private void refuse(@Nullable String reason) {
        if (reason != null) {
            throw new QueryException(query.span(), "this query cannot run over many taps: " + reason);
        }
    }

    private final class Builder {
        final List<NodePlan.Upstream> inputs = new ArrayList<>();
        final List<NodePlan.Upstream> outputs = new ArrayList<>();
        final Map<String, NodePlan.Upstream> copies = new HashMap<>();
        private final List<NodePlan> added = new ArrayList<>();
        private final String label;

        Builder(String label) {
            this.label = label;
        }

        NodePlan.Upstream add(List<NodePlan.Upstream> read, Operation operation, Schema schema) {
            added.add(new NodePlan(query.name() + "#" + label + (added.size() + 1), read, operation, schema));
            return new NodePlan.Upstream(added.getLast().name(), schema);
        }

        /** Each process hashes with a secret of its own, so rows are hashed anew right before their join. */
        NodePlan.Upstream join(List<NodePlan.Upstream> sides, Operation.Join join, Schema schema) {
            return add(
                    IntStream.range(0, sides.size())
                            .mapToObj(i -> add(
                                    List.of(sides.get(i)),
                                    hashing("Hash", join, i == 0),
                                    sides.get(i).schema()))
                            .toList(),
                    join,
                    schema);
        }

        ClusterPlan.Stage stage() {
            return new ClusterPlan.Stage(inputs, added, outputs);
        }
    }
}
