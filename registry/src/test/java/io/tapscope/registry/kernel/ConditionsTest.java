package io.tapscope.registry.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.Batch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Conditions of known cost and selectivity, under a clock that only they move. */
class ConditionsTest {
    private final NodeContext context = NodeContext.silent(new Allocator(Budget.unlimited()), Parameters.NONE);
    private final StringBuilder order = new StringBuilder();
    private final Map<Character, Integer> keptPercent = new HashMap<>(Map.of('a', 90, 'b', 50, 'c', 10, 'x', 99));
    private long now;

    @Test
    void theOrderFollowsCostAndSelectivityAsTheyChange() {
        Conditions conditions = conditions(condition('a', 1, true), condition('b', 1, true), condition('c', 100, true));
        assertThat(orderAfterAWhile(conditions)).isEqualTo("bac");
        keptPercent.putAll(Map.of('a', 100, 'b', 100));
        assertThat(orderAfterAWhile(conditions)).startsWith("c");
    }

    @Test
    void nothingPassesAConditionThatIsNotPure() {
        Conditions conditions = conditions(condition('x', 9, false), condition('a', 1, true), condition('c', 1, true));
        assertThat(orderAfterAWhile(conditions)).isEqualTo("xca");
    }

    private String orderAfterAWhile(Conditions conditions) {
        for (int batch = 0; batch < 2000; batch++) {
            order.setLength(0);
            conditions.filter(() -> Batch.CAPACITY, new int[0], Batch.CAPACITY, 0, evaluation());
        }
        return order.toString();
    }

    private Conditions conditions(ConditionCode... codes) {
        return new Conditions(List.of(codes), context, () -> now);
    }

    private ConditionCode condition(char name, int nanosPerRow, boolean isPure) {
        return new ConditionCode(
                (_, _, count, _) -> {
                    order.append(name);
                    now += (long) count * nanosPerRow;
                    return count * keptPercent.get(name) / 100;
                },
                isPure,
                (_, _) -> evaluation());
    }

    private Evaluation evaluation() {
        return new Evaluation(new long[0], new StringArena(context.allocator()), new Object[0], context);
    }
}
