package io.tapscope.rts;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.decode.SkipReason;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.source.PacketReceiver;
import io.tapscope.capture.source.PacketSource;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.routing.NodeInstance;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs an instance of every low-level node over one thread's share of the packets. */
final class CaptureThread implements PacketReceiver, Runnable {
    /** Beyond this, holding windows open costs more than learning when they close. */
    private static final long MOST_HELD_BYTES = 192 << 20;

    private final PacketSource source;
    private final Supplier<List<NodeInstance<PacketBatch>>> instantiate;
    private final List<Budget> budgets;
    private final boolean countsSkipped;
    private final Map<SkipReason, long[]> skipped = new EnumMap<>(SkipReason.class);
    private final Consumer<SkipReason> countSkipped = this::countSkipped;
    private List<NodeInstance<PacketBatch>> nodes = List.of();
    private long packets;
    private long bytes;

    CaptureThread(
            PacketSource source,
            Supplier<List<NodeInstance<PacketBatch>>> instantiate,
            List<Budget> budgets,
            boolean countsSkipped) {
        this.source = source;
        this.instantiate = instantiate;
        this.budgets = budgets;
        this.countsSkipped = countsSkipped;
        for (SkipReason reason : SkipReason.values()) {
            skipped.put(reason, new long[1]);
        }
    }

    @Override
    public void run() {
        nodes = instantiate.get();
        try {
            source.deliverTo(this);
            accept(Command.END);
        } finally {
            nodes.forEach(NodeInstance::close);
        }
    }

    @Override
    public void accept(PacketBatch batch) {
        packets += batch.size();
        bytes += batch.wireBytes();
        if (countsSkipped) {
            batch.forEachSkipped(countSkipped);
        }
        for (int i = 0; i < nodes.size(); i++) {
            nodes.get(i).accept(batch);
        }
    }

    @Override
    public void accept(Command command) {
        for (int i = 0; i < nodes.size(); i++) {
            nodes.get(i).accept(command);
        }
    }

    @Override
    public boolean wantsMore() {
        for (int i = 0; i < nodes.size(); i++) {
            if (nodes.get(i).isRunning()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean needsHeartbeats() {
        for (int i = 0; i < budgets.size(); i++) {
            // State grows by doubling, which briefly takes three times its size.
            if (budgets.get(i).usedBytes()
                    > Math.min(MOST_HELD_BYTES, budgets.get(i).limitBytes() / 8)) {
                return true;
            }
        }
        return false;
    }

    private void countSkipped(SkipReason reason) {
        requireNonNull(skipped.get(reason))[0]++;
    }

    long packets() {
        return packets;
    }

    long bytes() {
        return bytes;
    }

    long skipped(SkipReason reason) {
        return requireNonNull(skipped.get(reason))[0];
    }
}
