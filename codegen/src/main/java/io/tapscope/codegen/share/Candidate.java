package io.tapscope.codegen.share;

import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Purity;
import io.tapscope.codegen.plan.State;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A low-level node, as far as it can share work.
 *
 * @param conditions the leading ones that are pure, which a prefilter may test for it
 * @param grouping null unless a shared table can serve it
 */
public record Candidate(
        NodePlan node, List<Expr> conditions, @Nullable Grouping grouping) {
    /**
     * What an aggregation computes from a packet.
     *
     * @param windows its keys that follow the packet's second
     * @param values what each column of its rows holds
     */
    public record Grouping(
            List<Expr> windows, Set<Expr> keys, List<State> states, List<Expr> values, Operation.Groups groups) {}

    public static Candidate of(NodePlan node) {
        Operation.Select select = node.operation().ofPackets();
        List<Expr> all = select == null ? List.of() : select.conditions();
        List<Expr> pure =
                all.stream().limit(Long.SIZE).takeWhile(Purity::isPure).toList();
        return new Candidate(
                node,
                pure,
                pure.size() == all.size() && node.operation() instanceof Operation.PartialAggregate partial
                        ? groupingOf(partial)
                        : null);
    }

    /** Sketches are left out, since merging one costs as much as thousands of updates. */
    private static @Nullable Grouping groupingOf(Operation.PartialAggregate partial) {
        Operation.Groups groups = partial.groups();
        List<Expr> values = partial.select().projections().getFirst();
        if (partial.select().projections().size() > 1
                || !values.stream().allMatch(Purity::isPure)
                || groups.states().stream().anyMatch(state -> state.merge() == Merge.OBJECT)
                || !groups.windows().stream().allMatch(window -> followsSecond(window, values.get(window.index())))) {
            return null;
        }
        BitSet windows = Exprs.columns(groups.windows());
        Set<Expr> keys = new LinkedHashSet<>();
        IntStream.range(0, groups.schema().keyColumns())
                .filter(column -> !windows.get(column))
                .forEach(column -> keys.add(values.get(column)));
        return new Grouping(
                windows.stream().mapToObj(values::get).toList(),
                keys,
                groups.states().stream()
                        .map(state -> state.state().in(values.subList(state.first(), state.first() + state.count())))
                        .toList(),
                values,
                groups);
    }

    /** Whether the window's bound at a packet's second is the packet's own key. */
    private static boolean followsSecond(Expr.Input window, Expr key) {
        return Objects.equals(window.ofClock(), Orderings.bound(key))
                && !Facts.of(key).nullable()
                && Exprs.parts(key).stream()
                        .filter(part -> part.operands().isEmpty())
                        .allMatch(leaf ->
                                leaf instanceof Expr.Constant || leaf.equals(new Expr.PacketField(Fields.TIME)));
    }
}
