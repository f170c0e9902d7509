package io.tapscope.rts.engine;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.field.Tally;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.routing.NodeInstance;
import io.tapscope.registry.routing.RingWriter;
import io.tapscope.registry.tuple.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** The instances of the low-level nodes on one capture thread. They join and leave between batches. */
final class LowLevelNodes implements Receiver<PacketBatch>, AutoCloseable {
    private final int thread;
    private final int threads;
    private final RingWriter ring;
    private final Health health;
    private final List<Deployment> queries = new ArrayList<>();

    /** That of CaptureStats is last, so that it hears of the others' losses before its second closes. */
    private final List<Running> nodes = new ArrayList<>();

    private final List<NodeLane> lanes = new ArrayList<>();
    private final Overload overload = new Overload();
    private final LongSupplier now;
    private int highestLevel;
    private boolean readsIp;
    private long clockNanos;
    private long lastPacketNanos;
    private long furthestNanos;
    private boolean ended;

    private final class Running {
        final Deployment query;
        final NodeInstance<Batch> instance;
        long reportedDrops;
        long reportedLate;

        Running(Deployment query, NodeInstance<Batch> instance) {
            this.query = query;
            this.instance = instance;
        }

        void accept(Command command) {
            instance.accept(command);
            NodeCounters counters = instance.counters();
            if (counters.ringDrops > reportedDrops) {
                health.note(new Incident(
                        Tally.RING_DROPS,
                        null,
                        query.name(),
                        clockNanos,
                        lastPacketNanos,
                        counters.ringDrops - reportedDrops));
                reportedDrops = counters.ringDrops;
                overload.loss();
            }
            if (counters.late > reportedLate) {
                health.note(new Incident(
                        Tally.LATE, null, query.name(), clockNanos, clockNanos, counters.late - reportedLate));
                reportedLate = counters.late;
            }
        }
    }

    LowLevelNodes(int thread, int threads, RingWriter ring, Health health, LongSupplier now) {
        this.now = now;
        this.thread = thread;
        this.threads = threads;
        this.ring = ring;
        this.health = health;
    }

    @Override
    public void accept(PacketBatch batch) {
        lastPacketNanos = batch.timestampNanos[batch.to() - 1];
        furthestNanos = Math.max(furthestNanos, lastPacketNanos);
        if (highestLevel > 0) {
            long nowNanos = now.getAsLong();
            overload.lag(nowNanos - lastPacketNanos);
            overload.review(nowNanos, ring.backlogBytes(), highestLevel);
        }
        for (int i = 0; i < lanes.size(); i++) {
            lanes.get(i).accept(batch, overload.level());
        }
    }

    @Override
    public void accept(Command command) {
        if (highestLevel > 0) {
            overload.review(now.getAsLong(), ring.backlogBytes(), highestLevel);
        }
        prepareFor(command);
        for (int i = 0; i < nodes.size() && !ended; i++) {
            nodes.get(i).accept(command);
        }
        if (command instanceof Command.Heartbeat beat) {
            clockNanos = beat.clockNanos();
        }
        ended |= command instanceof Command.End;
    }

    /** Tells that the kernel has dropped packets. */
    void noteLoss() {
        overload.loss();
    }

    /** Tells of packets up to this time that were counted elsewhere. */
    void reach(long nanos) {
        lastPacketNanos = Math.max(lastPacketNanos, nanos);
    }

    /** Added nodes come after the marker, so that the high level is ready for their rows. */
    void apply(Edit edit, long atNanos) {
        Command flush = new Command.Flush();
        if (edit.arrangement == null) {
            accept(flush);
            ring.mark(atNanos);
            return;
        }
        prepareFor(flush);
        edit.removed.forEach(query -> remove(query, atNanos));
        if (!edit.changed.values().isEmpty()) {
            queries.stream()
                    .filter(query -> query.restartsAt(edit.changed))
                    .forEach(query -> markPartial(query, atNanos));
            accept(new Command.Change(edit.changed));
        }
        ring.mark(atNanos);
        add(edit, atNanos);
    }

    /** A time of 0 is the start of the input. */
    void add(Edit edit, long atNanos) {
        List<Deployment> added = edit.added;
        for (Deployment query : added) {
            queries.add(query);
            for (NodeInstance<Batch> instance : query.instantiate(thread, threads, ring, health)) {
                boolean beforeLast = !nodes.isEmpty() && nodes.getLast().query.isCaptureStats();
                nodes.add(nodes.size() - (beforeLast ? 1 : 0), new Running(query, instance));
                if (ended) {
                    instance.accept(Command.END);
                }
            }
        }
        added.forEach(query -> markPartial(query, atNanos));
        arrange(requireNonNull(edit.arrangement));
        readsIp = queries.stream().anyMatch(query -> query.plan().readsIp());
    }

    /**
     * Ends the input of all nodes.
     *
     * @param cutShort whether the traffic goes on, so that the open windows are incomplete
     * @param dated whether a last heartbeat must tell the time of the rows that the end releases
     */
    void end(boolean cutShort, boolean dated) {
        long atNanos = Math.max(clockNanos, lastPacketNanos + 1);
        boolean begun = clockNanos > 0 || lastPacketNanos > 0;
        if (cutShort && begun) {
            queries.forEach(query -> markPartial(query, atNanos));
        }
        if (dated) {
            accept(new Command.Heartbeat(atNanos));
        } else {
            prepareFor(new Command.Flush());
            // A decoder tells what timed out before the last packet from what the end cut short.
            nodes.stream()
                    .filter(node -> node.query.plan().decodes())
                    .forEach(node -> node.accept(new Command.Heartbeat(Math.max(clockNanos, furthestNanos))));
        }
        accept(Command.END);
    }

    /** Whether a query reads a stream that leaves out the frames without IP. */
    boolean readsIp() {
        return readsIp;
    }

    boolean isAnyRunning() {
        for (int i = 0; i < nodes.size(); i++) {
            if (nodes.get(i).instance.entry().isRunning()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() {
        lanes.forEach(NodeLane::close);
        nodes.forEach(node -> node.instance.close());
    }

    private void prepareFor(Command command) {
        for (int i = 0; i < lanes.size(); i++) {
            lanes.get(i).prepareFor(command);
        }
    }

    private void arrange(Arrangement arrangement) {
        lanes.forEach(NodeLane::close);
        lanes.clear();
        Map<String, Running> byName = new HashMap<>();
        nodes.forEach(node -> byName.put(node.instance.entry().name(), node));
        for (Arrangement.LanePlan plan : arrangement.lanes()) {
            List<Running> own = plan.nodes().stream()
                    .map(name -> requireNonNull(byName.get(name)))
                    .toList();
            lanes.add(new NodeLane(
                    plan,
                    own.stream().map(node -> node.instance).toList(),
                    own.stream()
                            .mapToLong(node -> node.query.tableBytes(threads))
                            .toArray(),
                    arrangement.parameters(),
                    health,
                    clockNanos));
        }
        highestLevel = arrangement.highestLevel();
    }

    private void remove(Deployment query, long atNanos) {
        markPartial(query, atNanos);
        queries.remove(query);
        for (Running node : List.copyOf(nodes)) {
            if (node.query.equals(query)) {
                if (!ended) {
                    node.accept(new Command.Heartbeat(Math.max(clockNanos, atNanos)));
                    node.accept(Command.END);
                }
                node.instance.close();
                nodes.remove(node);
            }
        }
    }

    /** A query that reads another one joins or leaves where the clock stands, which is a slack behind the packets. */
    private void markPartial(Deployment query, long atNanos) {
        if (query.hasWindows() && atNanos > 0 && !ended) {
            long fromNanos = query.readsQuery() && clockNanos > 0 ? clockNanos : atNanos;
            health.note(new Incident(Tally.PARTIAL, null, query.name(), fromNanos, atNanos, 1));
        }
    }
}
