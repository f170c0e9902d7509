package io.tapscope.rts.engine;

import io.tapscope.capture.decode.SkipReason;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.field.Tally;
import io.tapscope.capture.filter.Sieve;
import io.tapscope.capture.source.PacketReceiver;
import io.tapscope.capture.source.PacketSource;
import io.tapscope.offload.Offloader;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.routing.RingWriter;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jctools.queues.atomic.SpscLinkedAtomicQueue;
import org.jspecify.annotations.Nullable;

/** Passes one thread's share of the packets through the sieve to the low-level nodes, and carries out edits. */
final class CaptureThread implements PacketReceiver {
    private static final long PARK_AFTER_END_NANOS = 20_000_000;

    final CaptureCounters counters = new CaptureCounters();
    private final Consumer<SkipReason> countSkipped = counters::countSkipped;
    private final Queue<Edit> edits = new SpscLinkedAtomicQueue<>();
    private final Engine engine;
    private final RingWriter ring;
    private final @Nullable Sieve sieve;
    private final Health health;
    private final LowLevelNodes nodes;
    /** Only the first thread has it. */
    final @Nullable Offloading offloading;

    CaptureThread(
            Engine engine,
            int thread,
            RingWriter ring,
            @Nullable Sieve sieve,
            Health health,
            @Nullable Offloader offloader) {
        offloading = offloader == null ? null : new Offloading(offloader, ring, health, counters);
        this.engine = engine;
        this.ring = ring;
        this.sieve = sieve;
        this.health = health;
        nodes = new LowLevelNodes(thread, engine.threads(), ring, health, engine::nowNanos);
    }

    /** The thread's body. Under a server it outlives the input, since queries still come and go. */
    void run(PacketSource source) {
        try (nodes) {
            Edit first = edits.remove();
            nodes.add(first, first.awaitDate());
            if (offloading != null) {
                offloading.openFinishers();
            }
            source.deliverTo(this);
            if (offloading != null) {
                nodes.reach(offloading.end());
            }
            nodes.end(engine.isFinishing(), engine.isStanding());
            ring.finish();
            while (engine.isStanding() && !engine.isStopped()) {
                applyEdits(0);
                LockSupport.parkNanos(PARK_AFTER_END_NANOS);
            }
        } finally {
            if (offloading != null) {
                offloading.close();
            }
        }
    }

    /** For the high-level thread. The first edit gives the queries that run from the start. */
    void enqueue(Edit edit) {
        edits.add(edit);
    }

    @Override
    public void accept(PacketBatch arrived) {
        PacketBatch batch = offloading == null ? arrived : offloading.sift(arrived);
        if (sieve != null) {
            batch = sieve.apply(batch);
            counters.duplicates += sieve.copies().size();
            health.count(sieve.copies(), true);
        }
        if (batch.size() == 0) {
            return;
        }
        counters.packets += batch.size();
        counters.bytes += batch.wireBytes(batch.from(), batch.to());
        if (nodes.readsIp()) {
            batch.ip().forEachSkipped(batch.from(), batch.to(), countSkipped);
        }
        nodes.accept(batch);
        counters.hasCutTunnelsShort |= batch.hasCutTunnelsShort();
    }

    @Override
    public void accept(Command command) {
        if (offloading != null && command instanceof Command.Heartbeat beat) {
            offloading.advance(beat);
        }
        nodes.accept(command);
    }

    @Override
    public boolean wantsMore() {
        return engine.isStanding() ? !engine.isStopped() : nodes.isAnyRunning();
    }

    @Override
    public boolean needsHeartbeats() {
        return (sieve != null && sieve.needsOrder()) || engine.holdsMuch();
    }

    @Override
    public long nextEditNanos() {
        Edit edit = edits.peek();
        return edit == null ? NO_EDIT : edit.awaitDate();
    }

    @Override
    public void applyEdit(long atNanos) {
        Edit edit = edits.remove();
        if (offloading != null) {
            offloading.apply(edit);
        }
        nodes.apply(edit, atNanos);
    }

    @Override
    public void note(Tally what, String iface, long fromNanos, long toNanos, long amount) {
        if (what == Tally.KERNEL_DROPS && amount > 0) {
            counters.kernelDrops += amount;
            nodes.noteLoss();
        }
        health.note(new Incident(what, iface, null, fromNanos, toNanos, amount));
    }

    @Override
    public boolean sendBacklog() {
        return !ring.drain();
    }
}
