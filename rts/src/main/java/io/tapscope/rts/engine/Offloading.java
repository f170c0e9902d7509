package io.tapscope.rts.engine;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.decode.Label;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.field.Tally;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.offload.Offloader;
import io.tapscope.offload.RowsNode;
import io.tapscope.offload.split.Grouping;
import io.tapscope.offload.split.Piece;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.routing.NodeInstance;
import io.tapscope.registry.routing.RingWriter;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Joins an {@link Offloader} to the engine. Apart from {@link #prepare}, it is for the first capture thread. */
final class Offloading implements Offloader.Rows {
    private static final Layout TRAFFIC =
            new Layout(requireNonNull(Piece.TRAFFIC.grouping()).schema());

    private static final long MOST_TABLE_BYTES = 4 << 20;

    private final Offloader offloader;
    private final RingWriter ring;
    private final Health health;
    private final CaptureCounters counters;

    private final Map<String, Finisher> finishers = new HashMap<>();
    private volatile Map<String, Finisher> prepared = Map.of();
    private Parameters values = Parameters.NONE;
    private long lastNanos;

    /** Takes the rows of one table. It lasts as long as its query, even if a later program has no room for that. */
    private final class Finisher {
        final Deployment query;
        final NodePlan plan;
        final Grouping grouping;
        final Node.Factory<Batch> rest;

        @Nullable
        RowsNode node;

        @Nullable
        NodeInstance<TupleBatch> instance;

        Finisher(Deployment query, NodePlan plan, Grouping grouping) {
            this.query = query;
            this.plan = plan;
            this.grouping = grouping;
            rest = query.compiled()
                    .partialAggregate(plan, grouping.rest(), grouping.schema())
                    .apply(Math.min(MOST_TABLE_BYTES, query.budget().limitBytes() / 16));
        }

        void open() {
            instance = query.instantiate(
                    plan,
                    context -> {
                        node = new RowsNode(
                                grouping, rest, plan.schema(), query.compiled().windowsOf(plan), context);
                        node.accept(new Command.Change(values));
                        return node;
                    },
                    ring);
        }

        NodeInstance<TupleBatch> instance() {
            return requireNonNull(instance);
        }
    }

    Offloading(Offloader offloader, RingWriter ring, Health health, CaptureCounters counters) {
        this.offloader = offloader;
        this.ring = ring;
        this.health = health;
        this.counters = counters;
    }

    /** On the high-level thread, before an edit: readies the program for the queries that will run after it. */
    void prepare(List<Deployment> queries, boolean mayRefuse) throws IOException {
        Map<String, Grouping> groupings = new HashMap<>();
        for (Piece piece : offloader.prepare(
                queries.stream().flatMap(Deployment::nodes).toList(),
                queries.stream().anyMatch(Deployment::needsWholeFrames),
                mayRefuse)) {
            if (piece.grouping() != null) {
                groupings.put(piece.node(), piece.grouping());
            }
        }
        Map<String, Finisher> next = new HashMap<>();
        for (Deployment query : queries) {
            for (NodePlan plan : query.plan().nodes()) {
                Finisher known = prepared.get(plan.name());
                Grouping grouping = groupings.get(plan.name());
                if (known != null && known.query.equals(query)) {
                    next.put(plan.name(), known);
                } else if (grouping != null) {
                    next.put(plan.name(), new Finisher(query, plan, grouping));
                }
            }
        }
        prepared = next;
    }

    /** Before the capture threads start, so that the program counts from the first packet on. */
    void start(Edit first) throws IOException {
        take(first);
        offloader.resume(values);
    }

    /** Comes before the nodes on the host follow the edit, so that the old rows precede its marker. */
    void apply(Edit edit) {
        offloader.drainAll(this);
        take(edit);
        finishers.values().forEach(finisher -> finisher.instance().accept(new Command.Change(edit.changed)));
        openFinishers();
        try {
            offloader.resume(values);
        } catch (IOException refused) {
            // The host then sees all packets, and the offloader reports why.
        }
    }

    void openFinishers() {
        Map<String, Finisher> wanted = prepared;
        finishers.values().stream()
                .filter(old -> !wanted.containsValue(old))
                .forEach(old -> old.instance().close());
        wanted.values().stream().filter(added -> added.instance == null).forEach(Finisher::open);
        finishers.clear();
        finishers.putAll(wanted);
    }

    PacketBatch sift(PacketBatch batch) {
        long dropsBefore = offloader.drops();
        PacketBatch passed = offloader.sift(batch, this);
        lastNanos = batch.size() == 0 ? lastNanos : batch.timestampNanos[batch.to() - 1];
        long drops = offloader.drops() - dropsBefore;
        if (drops > 0) {
            counters.kernelDrops += drops;
            health.note(
                    new Incident(Tally.KERNEL_DROPS, null, null, batch.timestampNanos[batch.from()], lastNanos, drops));
        }
        return passed;
    }

    /** Comes before the nodes on the host pass the heartbeat on. */
    void advance(Command.Heartbeat beat) {
        lastNanos = Math.max(lastNanos, beat.clockNanos());
        finishers.values().forEach(finisher -> finisher.instance().accept(beat));
        offloader.advance(beat.clockNanos(), this::closesWindow, this);
    }

    /** Gives the last rows, and returns the time that the stream has reached. */
    long end() {
        offloader.stop();
        offloader.drainAll(this);
        return lastNanos;
    }

    void close() {
        finishers.values().forEach(finisher -> finisher.instance().close());
    }

    private void take(Edit edit) {
        values = edit.arrangement == null ? values : edit.arrangement.parameters();
    }

    private boolean closesWindow(Piece piece) {
        RowsNode node = requireNonNull(finishers.get(piece.node())).node;
        return node != null && node.closesWindow();
    }

    @Override
    public void drained(Piece piece) {
        if (!piece.isTraffic()) {
            requireNonNull(finishers.get(piece.node())).instance().accept(Command.END);
        }
    }

    @Override
    public void accept(Piece piece, TupleBatch batch, boolean evicted) {
        if (piece.isTraffic()) {
            for (int i = 0; i < batch.size(); i++) {
                countTraffic(batch.row(i));
            }
            return;
        }
        Finisher finisher = requireNonNull(finishers.get(piece.node()));
        NodeCounters own = finisher.instance().counters();
        long dropsBefore = own.ringDrops;
        own.evictions += evicted ? batch.size() : 0;
        finisher.instance().accept(batch);
        if (own.ringDrops > dropsBefore) {
            health.note(new Incident(
                    Tally.RING_DROPS, null, finisher.query.name(), lastNanos, lastNanos, own.ringDrops - dropsBefore));
        }
    }

    /** The columns are the second, the interface, bytes and packets. */
    private void countTraffic(long row) {
        long at = TRAFFIC.slot(0).lane(0).read(row) * Health.SECOND;
        Slot name = TRAFFIC.slot(1);
        long bytes = TRAFFIC.slot(2).lane(0).read(row);
        long packets = TRAFFIC.slot(3).lane(0).read(row);
        counters.packets += packets;
        counters.offloaded += packets;
        counters.bytes += bytes;
        if (packets > 0) {
            String iface = name.isNull(row)
                    ? null
                    : new Label(name.lane(0).read(row), (int) name.lane(1).read(row)).text();
            health.note(new Incident(Tally.PACKETS, iface, null, at, at, packets));
            health.note(new Incident(Tally.BYTES, iface, null, at, at, bytes));
        }
    }
}
