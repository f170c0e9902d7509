package io.tapscope.codegen.split;

import io.tapscope.capture.field.Depth;
import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.plan.Conjuncts;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.protocols.ip.DefragmentNode;
import io.tapscope.registry.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Whole packets are selected on the capture threads. Fragments go up as they are, and the same selection is applied to
 * the datagrams that they make.
 *
 * @param direct further conditions for the packets that are not fragments; null if none of them is wanted
 */
record Defragmenting(Depth depth, @Nullable List<Expr> direct) implements Intake {
    @Override
    public NodePlan.Upstream add(
            Graph graph, Operation.Select select, Function<Operation.Select, Operation> lowLevel, Schema schema) {
        List<Expr> carried =
                DefragmentNode.FIELDS.stream().<Expr>map(Expr.PacketField::new).toList();
        Graph.Stage fragments = graph.inOrder(
                new Flow(null, List.of(isFragment(depth)), carried, PacketColumns.PLACE),
                List.of(carried),
                IntStream.range(0, carried.size())
                        .mapToObj(i -> Orderings.column(i, ExprText.of(carried.get(i)), carried.get(i)))
                        .toList(),
                0,
                -1);
        // The datagrams are whole too, and with the same conditions both selections are compiled as one.
        Operation reassembly = new Operation.Defragment(depth, ofWholePackets(select, depth, List.of()));
        NodePlan.Upstream datagrams = graph.add(List.of(fragments.node()), reassembly, schema);
        if (direct == null) {
            return datagrams;
        }
        NodePlan.Upstream whole = graph.add(List.of(), lowLevel.apply(ofWholePackets(select, depth, direct)), schema);
        return graph.add(List.of(whole, datagrams), new Operation.Union(), schema);
    }

    static Operation.Select ofWholePackets(Operation.Select select, Depth depth, List<Expr> more) {
        List<Expr> conditions = new ArrayList<>(more);
        conditions.addAll(select.conditions());
        conditions.add(Expr.Special.of(Operator.NOT, isFragment(depth)));
        return new Operation.Select(Conjuncts.of(conditions), select.projections());
    }

    private static Expr isFragment(Depth depth) {
        return new Expr.PacketField(depth == Depth.OUTER ? Fields.IS_FRAGMENT : Fields.deepest(Fields.IS_FRAGMENT));
    }
}
