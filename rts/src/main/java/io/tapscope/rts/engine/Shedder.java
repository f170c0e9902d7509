package io.tapscope.rts.engine;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.field.Tally;
import io.tapscope.codegen.plan.Shedding;
import io.tapscope.lowlevel.Gate;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.routing.NodeInstance;
import io.tapscope.registry.tuple.Batch;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.collections.Long2ObjectHashMap;

/** Sheds the packets of one lane on one thread, and tells CaptureStats how many it did in each second. */
final class Shedder implements AutoCloseable {
    /** One for all threads and lanes, so that they keep the same flows; secret, so that no sender can hide. */
    private static final long FLOW_SEED = ThreadLocalRandom.current().nextLong();

    private final List<String> queries;
    private final List<NodeCounters> counters;
    private final Health health;
    private final Allocator allocator = new Allocator(Budget.unlimited());
    private final Gate gate;

    /** For each second, the packets that came and those that were kept. */
    private final Long2ObjectHashMap<long[]> seconds = new Long2ObjectHashMap<>();

    Shedder(Arrangement.LanePlan plan, List<NodeInstance<Batch>> nodes, Parameters parameters, Health health) {
        this.health = health;
        queries = plan.queries().stream().map(Deployment::name).toList();
        Set<String> counted = new HashSet<>();
        counters = nodes.stream()
                .filter(node -> counted.add(node.entry().spec().query()))
                .map(NodeInstance::counters)
                .toList();
        gate = switch (plan.method()) {
            case FLOWS, INNERMOST_FLOWS -> Gate.byFlow(plan.method() == Shedding.Method.INNERMOST_FLOWS, FLOW_SEED);
            case VALUE -> Gate.byValue(requireNonNull(plan.kept()), NodeContext.silent(allocator, parameters));
            case PACKETS, NONE -> Gate.byPacket(new SplittableRandom());
        };
    }

    PacketBatch apply(PacketBatch batch, int halvings) {
        PacketBatch kept = halvings == 0 ? batch : gate.apply(batch, halvings);
        count(batch, 0);
        count(kept, 1);
        return kept;
    }

    void report() {
        seconds.forEach((second, counts) -> {
            long at = second * Health.SECOND;
            long shed = counts[0] - counts[1];
            counters.forEach(own -> own.shed += shed);
            for (String query : queries) {
                health.note(new Incident(Tally.OFFERED, null, query, at, at, counts[0]));
                health.note(new Incident(Tally.SHED, null, query, at, at, shed));
            }
        });
        seconds.clear();
    }

    @Override
    public void close() {
        allocator.close();
    }

    private void count(PacketBatch batch, int column) {
        long[] timestamps = batch.timestampNanos;
        for (int from = batch.from(), to; from < batch.to(); from = to) {
            long second = timestamps[from] / Health.SECOND;
            to = from + 1;
            while (to < batch.to() && timestamps[to] / Health.SECOND == second) {
                to++;
            }
            seconds.computeIfAbsent(second, (long _) -> new long[2])[column] += to - from;
        }
    }
}
