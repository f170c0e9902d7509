package io.tapscope.codegen.split;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.Depth;
import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.plan.Conjuncts;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.DecoderNode;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Gives a protocol's decoder only the packets and the columns that its readers need. If it can, it decodes datagrams on
 * the capture threads, and only TCP and fragments at the high level.
 *
 * @param packets the selection that it reads
 */
record Decoding(Plan.Decode plan, Flow packets) implements Intake {
    private static final Expr IS_UDP =
            Expr.Special.of(Operator.EQUAL, deepest("protocol"), Expr.Constant.of(Packet.UDP));
    private static final Expr IS_TCP =
            Expr.Special.of(Operator.EQUAL, deepest("protocol"), Expr.Constant.of(Packet.TCP));

    Flow flow() {
        List<Expr.Input> outputs = plan.outputs();
        boolean sorted = plan.protocol().statefulColumns() != null;
        return new Flow(
                null,
                this,
                List.of(),
                List.copyOf(outputs),
                sorted ? List.of(outputs.get(Attributes.TIMESTAMP), outputs.getLast()) : List.of());
    }

    @Override
    public NodePlan.Upstream add(
            Graph graph, Operation.Select given, Function<Operation.Select, Operation> lowLevel, Schema schema) {
        Protocol protocol = plan.protocol();
        BitSet read = Exprs.columns(given.expressions());
        List<Integer> wanted = read.isEmpty()
                ? List.of(Attributes.TIME)
                : read.stream().boxed().toList();
        Operation.Select select = given.rewritten(
                leaf -> leaf instanceof Expr.Input column ? column.at(wanted.indexOf(column.index())) : leaf);
        boolean isShort = !protocol.readsPayload()
                && plan.keys().isEmpty()
                && read.get(Attributes.IFACE, Attributes.SOURCE).isEmpty();
        List<Expr.Input> columns = inputColumns(isShort ? Packet.SHORT_COLUMNS : Packet.SCHEMA.size());
        List<Expr> values = columns.stream()
                .map(column -> valueOf(column.name(), read, false))
                .toList();
        List<Expr> conditions =
                Exprs.concat(packets.conditions(), Exprs.concat(List.of(plan.where()), pushedDown(given)));
        DecoderNode.Use use = new DecoderNode.Use(
                protocol,
                Exprs.schemaOf(columns, 0),
                wanted,
                Exprs.schemaOf(wanted.stream().map(plan.outputs()::get).toList(), 0));
        Set<Integer> stateful = protocol.statefulColumns();
        boolean splits = stateful != null && Collections.disjoint(stateful, wanted);
        List<Expr> direct = !splits ? List.of() : Conjuncts.of(conditions).contains(IS_UDP) ? null : List.of(IS_TCP);
        Flow input = new Flow(null, new Defragmenting(Depth.DEEPEST, direct), conditions, values, PacketColumns.PLACE);
        NodePlan.Upstream decoded = graph.add(
                List.of(graph.inOrder(input, List.of(values), columns, 0, -1).node()),
                new Operation.Decode(use, plan.settings()),
                use.output());
        NodePlan.Upstream rows = graph.add(List.of(decoded), select, schema);
        if (!splits) {
            return rows;
        }
        List<Expr> ofDatagram = columns.stream()
                .map(column -> valueOf(column.name(), read, true))
                .toList();
        Operation datagrams = new Operation.DecodeDatagrams(
                Defragmenting.ofWholePackets(
                        input.select(List.of(ofDatagram)),
                        Depth.DEEPEST,
                        Exprs.concat(List.of(IS_UDP), onDatagrams(given))),
                use,
                lowLevel.apply(select));
        return graph.add(List.of(graph.add(List.of(), datagrams, schema), rows), new Operation.Union(), schema);
    }

    /** A conversation is needed only if one of its directions meets the conditions on its addresses and ports. */
    private List<Expr> pushedDown(Operation.Select select) {
        List<Expr> onEnds = select.conditions().stream()
                .filter(condition -> Exprs.columns(List.of(condition)).stream()
                        .allMatch(column -> column >= Attributes.SOURCE && column < Attributes.COMMON))
                .toList();
        if (onEnds.isEmpty() || !plan.protocol().isPerConversation()) {
            return List.of();
        }

        return List.of(Expr.Special.of(
                Operator.OR,
                onPackets(onEnds, List.of("srcIP", "destIP", "srcPort", "destPort", "protocol")),
                onPackets(onEnds, List.of("destIP", "srcIP", "destPort", "srcPort", "protocol"))));
    }

    private List<Expr> onDatagrams(Operation.Select select) {
        Map<Integer, Expr> shown = plan.datagramColumns();
        return select.conditions().stream()
                .filter(condition -> Exprs.columns(List.of(condition)).stream().allMatch(shown::containsKey))
                .map(condition -> Exprs.replaceLeaves(
                        condition,
                        leaf -> leaf instanceof Expr.Input column ? requireNonNull(shown.get(column.index())) : leaf))
                .toList();
    }

    private static Expr onPackets(List<Expr> conditions, List<String> fields) {
        return Exprs.replaceLeaves(
                Exprs.allOf(conditions),
                leaf -> leaf instanceof Expr.Input column
                        ? deepest(fields.get(column.index() - Attributes.SOURCE))
                        : leaf);
    }

    private static List<Expr.Input> inputColumns(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Expr.Input(i, Packet.SCHEMA.column(i), i == 0 ? Orderings.CLOCK : null, false))
                .toList();
    }

    private Expr valueOf(String column, BitSet read, boolean isUdp) {
        Expr none = new Expr.Constant(column.equals("payload") ? Type.STRING : Type.INT, null);
        return switch (column) {
            case "position" -> new Expr.PacketField(Fields.POSITION);
            case "scope" -> packets.inSourceTerms(plan.keys()).stream().reduce(Expr.Constant.of(0), Decoding::hashed);
            case "label" -> read.get(Attributes.IFACE) ? new Expr.PacketField(Fields.LABEL) : none;
            case "vlan" -> read.get(Attributes.VLAN) ? new Expr.PacketField(Fields.named(column)) : none;
            case "tunnel_id" -> read.get(Attributes.TUNNEL_ID) ? deepest(column) : none;
            case "payload" ->
                !plan.protocol().readsPayload()
                        ? none
                        : isUdp
                                ? deepest("UDP_data")
                                : Expr.Special.of(Operator.CASE, IS_TCP, deepest("TCP_data"), deepest("UDP_data"));
            case "ack_number" -> isUdp || !plan.protocol().readsPayload() ? Expr.Constant.of(0) : deepest(column);
            case "flags", "window", "sequence_number" -> isUdp ? Expr.Constant.of(0) : deepest(column);
            default -> deepest(column);
        };
    }

    /** NULL is a key like any other. */
    private static Expr hashed(Expr hash, Expr key) {
        Expr isNull = Expr.Special.of(Operator.IS_NULL, key);
        Expr own = Expr.Special.of(
                Operator.CASE, isNull, Expr.Constant.of(1), Expr.Call.of("Hash", Expr.Constant.of(0), key));
        return Expr.Call.of("Hash", hash, own);
    }

    private static Expr deepest(String field) {
        return new Expr.PacketField(Fields.deepest(Fields.named(field)));
    }
}
