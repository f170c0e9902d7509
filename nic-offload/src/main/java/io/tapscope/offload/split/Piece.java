package io.tapscope.offload.split;

import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a program does for one low-level node. It aggregates the packets that meet the conditions or, with no grouping,
 * sends them to the host.
 *
 * @param reason why the node still needs packets, if it has no grouping
 */
public record Piece(
        String node, List<Expr> conditions, @Nullable Grouping grouping, String reason) {
    /** Keeps the counts of the capture complete, for the packets that the host never sees. */
    public static final Piece TRAFFIC = new Piece("", List.of(), Groupings.ofTraffic(), "");

    /** Holds for each frame that a program decodes. */
    private static final Expr IS_IP = Exprs.isNotNull(new Expr.PacketField(Fields.named("ipversion")));

    /** As much of a node as a program can run, if it has the room; null if the node reads no packets. */
    public static @Nullable Piece of(NodePlan node) {
        if (node.operation() instanceof Operation.PartialAggregate partial) {
            String obstacle = Groupings.obstacle(partial);
            return obstacle == null
                    ? new Piece(node.name(), computable(partial.select()), Groupings.of(partial), "")
                    : new Piece(node.name(), computable(partial.select()), null, obstacle);
        }
        Operation.Select select = node.inputs().isEmpty() ? node.operation().ofPackets() : null;
        return select == null
                ? null
                : new Piece(node.name(), computable(select), null, "it gives a row for each packet");
    }

    public boolean takesEveryPacket() {
        return grouping == null && conditions.isEmpty();
    }

    /** About how much of a program it takes. */
    public int cost() {
        return Stream.concat(conditions.stream(), grouping == null ? Stream.empty() : grouping.values().stream())
                .mapToInt(expr -> Exprs.parts(expr).size())
                .sum();
    }

    /** Leaves the grouping to the host or, if it has none, its largest condition. */
    public Piece smaller(String why) {
        List<Expr> kept = new ArrayList<>(conditions);
        if (grouping == null) {
            kept.remove(Collections.max(
                    conditions,
                    Comparator.comparingInt(expr -> Exprs.parts(expr).size())));
        }
        return new Piece(node, kept, null, grouping == null ? reason : why);
    }

    /** Leaves all to the host. */
    public Piece none(String why) {
        return takesEveryPacket() ? this : new Piece(node, List.of(), null, why);
    }

    private static List<Expr> computable(Operation.Select select) {
        return select.conditions().stream()
                .filter(condition -> Abilities.canCompute(condition) && !condition.equals(IS_IP))
                .toList();
    }

    public boolean isTraffic() {
        return node.isEmpty();
    }
}
