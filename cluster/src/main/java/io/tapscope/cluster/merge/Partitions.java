package io.tapscope.cluster.merge;

import io.tapscope.codegen.split.ClusterPlan;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Parameters;
import io.tapscope.rts.Distributed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The partitions of a stage that one task runs, under one clock. */
public final class Partitions implements AutoCloseable {
    private final Distributed query;
    private final ClusterPlan.Stage stage;
    private final Budget budget;
    private final Outlet outlet;
    private final Map<Integer, Partition> partitions = new TreeMap<>();
    private final State state;

    @FunctionalInterface
    public interface Outlet {
        /** They were released as the clock moved to {@code clockNanos}. */
        void rows(int output, byte[] block, long clockNanos);
    }

    /** What all tasks of a stage have alike at a checkpoint. */
    private static final class State {
        final Map<String, String> values = new HashMap<>();
        final NavigableMap<Long, Map<String, String>> changes = new TreeMap<>();
        long clockNanos;
    }

    /** Starts afresh, or from what {@link #saveCommon} gave. */
    public Partitions(
            Distributed query, ClusterPlan.Stage stage, Budget budget, byte @Nullable [] saved, Outlet outlet) {
        this.query = query;
        this.stage = stage;
        this.budget = budget;
        this.outlet = outlet;
        state = saved == null ? new State() : Json.decode(saved, State.class);
    }

    public void accept(int partition, int input, byte[] block) {
        if (!hasEnded()) {
            partitions.computeIfAbsent(partition, _ -> start(List.of())).accept(input, block);
        }
    }

    /** Takes a note of the {@link Gate}, which comes before the clock passes its time. */
    public void note(byte[] encoded) {
        Note note = Note.decode(encoded);
        if (note.values() != null) {
            state.changes.put(note.clockNanos(), note.values());
        }
    }

    /** Makes a partition exist without rows, as one must that gives the total of all. */
    public void include(int partition) {
        if (!hasEnded()) {
            partitions.computeIfAbsent(partition, _ -> start(List.of()));
        }
    }

    /** Moves the clock, and returns that of the outputs. */
    public long advance(long clockNanos) {
        while (!state.changes.isEmpty() && state.changes.firstKey() < clockNanos) {
            Map.Entry<Long, Map<String, String>> change = state.changes.pollFirstEntry();
            moveTo(change.getKey());
            state.values.putAll(change.getValue());
            send(new Command.Change(new Parameters(change.getValue())));
        }
        moveTo(clockNanos);
        return partitions.values().stream().mapToLong(Partition::clockNanos).reduce(state.clockNanos, Math::min);
    }

    public byte[] saveCommon() {
        return Json.encode(state);
    }

    /** Empty if the partition has no state. */
    public List<byte[]> save(int number) {
        Partition partition = partitions.get(number);
        return partition == null || hasEnded() ? List.of() : partition.save();
    }

    public void restore(int partition, Iterable<byte[]> entries) {
        if (entries.iterator().hasNext()) {
            partitions.put(partition, start(entries));
        }
    }

    @Override
    public void close() {
        partitions.values().forEach(Partition::close);
    }

    private boolean hasEnded() {
        return state.clockNanos == Message.Beat.ENDED;
    }

    private Partition start(Iterable<byte[]> entries) {
        Parameters values = query.parameters().updated(new Parameters(state.values));
        Partition partition = new Partition(
                query, stage, values, budget, (output, block) -> outlet.rows(output, block, state.clockNanos));
        partition.restore(entries);
        if (state.clockNanos > 0) {
            partition.accept(new Command.Heartbeat(state.clockNanos));
        }
        return partition;
    }

    private void moveTo(long clockNanos) {
        if (clockNanos > state.clockNanos) {
            state.clockNanos = clockNanos;
            send(hasEnded() ? Command.END : new Command.Heartbeat(clockNanos));
        }
    }

    private void send(Command command) {
        partitions.values().forEach(partition -> partition.accept(command));
    }
}
