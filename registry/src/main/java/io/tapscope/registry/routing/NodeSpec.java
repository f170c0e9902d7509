package io.tapscope.registry.routing;

import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.type.Schema;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a node before it runs.
 *
 * @param text that of its query
 * @param parameters the values at its start
 * @param keyParameters those that are part of a window or group key
 * @param latency takes, from any thread, how many nanoseconds each piece of work took; null if nobody asks
 */
public record NodeSpec(
        String name,
        String query,
        String text,
        Schema schema,
        Budget budget,
        Parameters parameters,
        Set<String> keyParameters,
        @Nullable LongConsumer latency) {}
