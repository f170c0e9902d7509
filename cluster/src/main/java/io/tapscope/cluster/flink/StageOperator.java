package io.tapscope.cluster.flink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tapscope.cluster.merge.Partitions;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.SpillSpace;
import io.tapscope.rts.Distributed;
import io.tapscope.rts.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Runs the partitions of one stage. Each is a key group of its own, so Flink can move it to another task. */
final class StageOperator extends ClockedOperator<Parcel> {
    private static final long serialVersionUID = 1;

    private final boolean isLast;

    /** For each partition, a key that Flink puts in the key group of that number. */
    private final int[] keys;

    private transient @Nullable Partitions partitions;
    private transient @Nullable ListState<byte[]> rows;

    StageOperator(JobSpec spec, boolean isLast) {
        super(spec);
        this.isLast = isLast;
        int groups = isLast ? 1 : spec.partitions();
        keys = IntStream.range(0, groups)
                .map(group -> IntStream.iterate(0, key -> key + 1)
                        .filter(key -> KeyGroupRangeAssignment.assignToKeyGroup(key, groups) == group)
                        .findFirst()
                        .orElseThrow())
                .toArray();
    }

    int keyGroups() {
        return keys.length;
    }

    KeySelector<Parcel, Integer> keySelector() {
        int[] ofPartitions = keys;
        return parcel -> ofPartitions[parcel.place()];
    }

    @Override
    void start(Distributed query, byte @Nullable [] saved) throws Exception {
        Path spill = getContainingTask()
                .getEnvironment()
                .getIOManager()
                .getSpillingDirectories()[0]
                .toPath();
        Budget budget = new Budget(spec.memoryBytes())
                .part(spec.memoryBytes(), new SpillSpace(spill, Settings.DEFAULT_SPILL_QUOTA_BYTES));
        Partitions started = new Partitions(
                query,
                isLast ? query.plan().last() : query.plan().partitioned(),
                budget,
                saved,
                (port, block, clockNanos) -> emit(new Parcel(0, port, clockNanos, block)));
        partitions = started;
        rows = getPartitionedState(listOfBytes("rows"));
        for (int partition : ownPartitions()) {
            setCurrentKey(keys[partition]);
            started.restore(partition, requireNonNullElse(rows.get(), List.of()));
        }
        if (isLast) {
            started.include(0);
        }
        getMetricGroup().gauge("stateBytes", budget::usedBytes);
    }

    @Override
    public void processElement(StreamRecord<Parcel> element) {
        Parcel parcel = element.getValue();
        if (parcel.port() != Parcel.NOTE) {
            requireNonNull(partitions).accept(parcel.place(), parcel.port(), parcel.bytes());
        } else if (parcel.place() == ownPartitions().getStartKeyGroup()) {
            requireNonNull(partitions).note(parcel.bytes());
            if (parcel.place() == 0) {
                emit(parcel);
            }
        }
    }

    @Override
    void advance(long clockNanos) {
        emitClock(requireNonNull(partitions).advance(clockNanos));
    }

    @Override
    byte[] save() throws Exception {
        for (int partition : ownPartitions()) {
            setCurrentKey(keys[partition]);
            requireNonNull(rows).update(requireNonNull(partitions).save(partition));
        }
        return requireNonNull(partitions).saveCommon();
    }

    @Override
    public void close() throws Exception {
        try (var _ = partitions) {
            super.close();
        }
    }

    private KeyGroupRange ownPartitions() {
        var task = getRuntimeContext().getTaskInfo();
        return KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                keys.length, task.getNumberOfParallelSubtasks(), task.getIndexOfThisSubtask());
    }
}
