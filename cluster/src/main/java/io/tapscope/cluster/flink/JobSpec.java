package io.tapscope.cluster.flink;

import io.tapscope.appliance.cli.QueryText;
import java.io.Serializable;
import java.util.List;

/**
 * What each task needs to compile the query and do its share.
 *
 * @param taps their order decides among packets of the same time
 * @param partitions the most tasks that can merge side by side
 * @param memoryBytes the budget of one task, beyond which it spills
 */
public record JobSpec(QueryText text, List<String> taps, int partitions, long memoryBytes) implements Serializable {
    public static final int DEFAULT_PARTITIONS = 16;
    public static final long DEFAULT_MEMORY_BYTES = 256 << 20;
}
