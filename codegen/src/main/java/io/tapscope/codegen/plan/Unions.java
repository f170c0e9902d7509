package io.tapscope.codegen.plan;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.type.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Builds unions, and infers which of their columns stay ordered. */
public final class Unions {
    private Unions() {}

    /**
     * The inputs have columns of the same types.
     *
     * @param wanted the column to merge by, or -1 for the first that follows the clock in all inputs
     */
    public static Plan of(List<Plan> inputs, int wanted) {
        int width = inputs.getFirst().outputs().size();
        int column = wanted >= 0
                ? wanted
                : IntStream.range(0, width)
                        .filter(i -> movesAlike(inputs, i))
                        .findFirst()
                        .orElse(-1);
        boolean ofPackets =
                inputs.stream().allMatch(Lineage::isSelectionOfPackets) && (column < 0 || hasOneBound(inputs, column));
        List<Expr.Input> outputs = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            List<Expr.Input> members = membersOf(inputs, i);
            Expr.Input first = members.getFirst();
            Facts facts = members.stream().map(Facts::of).reduce(Facts::union).orElseThrow();
            boolean ordered = i == column || (ofPackets && hasOneBound(inputs, i));
            int direction = ordered ? first.ordering().direction() : 0;
            outputs.add(new Expr.Input(
                    i,
                    facts.column(first.name(), first.type(), new Ordering(direction, false, 0, List.of())),
                    ordered
                            ? Clocks.slowest(
                                    members.stream()
                                            .map(member -> requireNonNull(member.ofClock()))
                                            .toList(),
                                    direction)
                            : null,
                    ordered && members.stream().allMatch(Expr.Input::isWindow)));
        }
        return new Plan.Union(List.copyOf(inputs), ofPackets, column, outputs);
    }

    /** Whether a column follows the clock in all inputs, in one direction. */
    public static boolean movesAlike(List<Plan> inputs, int column) {
        List<Expr.Input> members = membersOf(inputs, column);
        return members.stream()
                .allMatch(member -> member.ofClock() != null
                        && member.ordering().direction()
                                == members.getFirst().ordering().direction());
    }

    private static boolean hasOneBound(List<Plan> inputs, int column) {
        return movesAlike(inputs, column)
                && membersOf(inputs, column).stream()
                                .map(Expr.Input::ofClock)
                                .distinct()
                                .count()
                        == 1;
    }

    private static List<Expr.Input> membersOf(List<Plan> inputs, int column) {
        return inputs.stream().map(input -> input.outputs().get(column)).toList();
    }
}
