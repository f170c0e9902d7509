package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.ScriptParser;
import io.tapscope.codegen.parse.Source;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The sources that reassemble or decode packets: {@code defrag(IP)}, {@code HTTP} and {@code Flows(eth0.IP, 30, 60,
 * vlan)}.
 */
final class ProtocolSources {
    static final String DEFRAG = "defrag";

    private final Definitions definitions;

    ProtocolSources(Definitions definitions) {
        this.definitions = definitions;
    }

    static Relation defragment(Relation input, Source.Call call) {
        requirePackets(input, call.function(), call.span());
        if (!call.arguments().isEmpty()) {
            throw new QueryException(call.span(), "defrag takes just a stream, as in defrag(UDP)");
        }
        return input.with(new Plan.Defragment(input.plan()));
    }

    /** The arguments are the protocol's settings, and then further keys of a conversation. */
    Relation decode(Protocol protocol, Relation input, List<Syntax> arguments, Span span) {
        requirePackets(input, protocol.name(), span);
        ExpressionAnalyzer expressions = new RowScope(List.of(), input, definitions).expressions();
        List<Expr> given = arguments.stream().map(expressions::analyze).toList();
        List<Expr> settings = new ArrayList<>();
        int used = 0;
        for (Protocol.Setting setting : protocol.settings()) {
            boolean isGiven = used == settings.size() && used < given.size() && Orderings.isConstant(given.get(used));
            settings.add(isGiven ? given.get(used++) : Expr.Constant.of(setting.usual()));
            if (settings.getLast().type() != Type.INT || Orderings.valueOf(settings.getLast()) < 1) {
                throw new QueryException(
                        arguments.get(used - 1).span(), setting.name() + " must be a positive integer");
            }
        }
        for (int i = used; i < given.size(); i++) {
            if (Orderings.isConstant(given.get(i))) {
                throw new QueryException(
                        arguments.get(i).span(),
                        "this tells no conversations apart; give a field of the packets, such as vlan");
            }
        }
        Map<Integer, Expr> shown = new HashMap<>();
        protocol.datagramColumns().forEach((column, text) -> shown.put(column, onPackets(protocol, text)));
        return Relation.of(
                new Plan.Decode(
                        input.plan(),
                        protocol,
                        onPackets(protocol, protocol.where()),
                        shown,
                        settings,
                        given.subList(used, given.size()),
                        outputs(protocol)),
                1,
                span,
                protocol.name());
    }

    private Expr onPackets(Protocol protocol, String expression) {
        Script script = new Script("SELECT 1 FROM Packets WHERE " + expression, protocol.name(), null);
        Query query = requireNonNull(ScriptParser.parse(script).getFirst().query());
        Relation packets = Relation.ofPackets(query.span());
        Expr value = new RowScope(List.of(), packets, definitions).expressions().analyze(requireNonNull(query.where()));
        return Exprs.replaceLeaves(
                Exprs.substitute(value, PacketColumns.VALUES),
                leaf -> leaf instanceof Expr.PacketField packet
                        ? new Expr.PacketField(Fields.deepest(packet.field()))
                        : leaf);
    }

    private static List<Expr.Input> outputs(Protocol protocol) {
        Ordering order =
                Ordering.INCREASING.withBand(protocol.statefulColumns() == null ? Double.POSITIVE_INFINITY : 0);
        List<Expr.Input> outputs = new ArrayList<>();
        for (Column column : Exprs.concat(protocol.attributes().columns(), List.of(Fields.POSITION.column()))) {
            Expr.Input output = new Expr.Input(outputs.size(), column, null, false);
            boolean isTime = output.index() <= Attributes.TIMESTAMP;
            outputs.add(
                    isTime
                            ? output.ordered(order, Orderings.bound(new Expr.PacketField(Fields.named(column.name()))))
                            : output);
        }
        return outputs;
    }

    private static void requirePackets(Relation input, String reader, Span span) {
        if (!(Lineage.origin(input.plan()) instanceof Plan.Scan)) {
            throw new QueryException(
                    span,
                    reader + " reads packets; give it a stream such as eth0.IP, or a selection from one"
                            + ". It reassembles fragments by itself");
        }
    }
}
