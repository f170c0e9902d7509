package io.tapscope.lowlevel.shared;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.kernel.Chosen;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.Batch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Hands packets to a set of low-level nodes on one thread, by way of one prefilter and of the tables that they share.
 * It must hear of each command before they do, and does not pass it on.
 */
public final class SharedNodes implements Receiver<PacketBatch>, AutoCloseable {
    private final Parts parts;
    private final Allocator allocator;
    private final List<Sharing> families = new ArrayList<>();
    private final List<Receiver<Batch>> unfiltered = new ArrayList<>();
    private final Audience<Filtered> everyone;
    private final Chosen chosen = new Chosen();
    private Audience<Filtered> alone;
    private long clockNanos;

    private record Filtered(Receiver<Batch> node, long tested) {}

    /** What all shared tables of a thread work with. */
    record Parts(
            SharedCode code,
            List<? extends Receiver<Batch>> nodes,
            Prefilter prefilter,
            Matches matches,
            Budget budget,
            ToLongFunction<SharedCode.Family> tableBytes,
            Parameters parameters) {
        NodeContext contextOf(Allocator allocator) {
            return NodeContext.silent(allocator, parameters);
        }
    }

    /**
     * There is one of the {@code nodes} for each member of the code.
     *
     * @param budget must refuse nothing, since no single query could be blamed
     * @param clockNanos that of the last heartbeat that the nodes had
     */
    public SharedNodes(
            SharedCode code,
            List<? extends Receiver<Batch>> nodes,
            Parameters parameters,
            Budget budget,
            ToLongFunction<SharedCode.Family> tableBytes,
            long clockNanos) {
        this.clockNanos = clockNanos;
        allocator = new Allocator(budget);
        parts = new Parts(
                code,
                nodes,
                new Prefilter(code, NodeContext.silent(allocator, parameters)),
                new Matches(),
                budget,
                tableBytes,
                parameters);
        for (int i = 0; i < nodes.size(); i++) {
            if (code.members().get(i).predicate() == SharedCode.NO_PREDICATE) {
                unfiltered.add(nodes.get(i));
            }
        }
        code.families().forEach(family -> families.add(new Sharing(family, parts)));
        everyone = audienceWithout(new BitSet());
        alone = findAlone();
    }

    @Override
    public void accept(PacketBatch batch) {
        parts.prefilter.run(batch);
        if (hasLate(batch)) {
            // Whether a packet is late depends on each node's windows.
            handOut(batch, everyone);
        } else {
            boolean changed = false;
            for (int i = 0; i < families.size(); i++) {
                changed |= families.get(i).review();
                families.get(i).accept(batch);
            }
            alone = changed ? findAlone() : alone;
            handOut(batch, alone);
        }
        for (int i = 0; i < unfiltered.size(); i++) {
            unfiltered.get(i).accept(batch);
        }
    }

    @Override
    public void accept(Command command) {
        if (command instanceof Command.Heartbeat beat) {
            clockNanos = beat.clockNanos();
            for (int i = 0; i < families.size(); i++) {
                families.get(i).advance(clockNanos);
            }
        } else {
            families.forEach(Sharing::flush);
        }
    }

    @Override
    public void close() {
        families.forEach(Sharing::close);
        allocator.close();
    }

    private boolean hasLate(PacketBatch batch) {
        long behind = 0;
        for (int i = batch.from(); batch.mayBeLate() && i < batch.to(); i++) {
            behind |= batch.timestampNanos[i] - clockNanos;
        }
        return behind < 0;
    }

    private void handOut(PacketBatch batch, Audience<Filtered> audience) {
        Matches matches = parts.matches;
        for (int word = 0; word < audience.predicates.length; word++) {
            long left = audience.predicates[word] == 0
                    ? 0
                    : matches.list(parts.prefilter.passed[word], audience.predicates[word], batch.from(), batch.to());
            for (; left != 0; left &= left - 1) {
                int bit = Long.numberOfTrailingZeros(left);
                List<Filtered> nodes = audience.of(word, bit);
                for (int i = 0; i < nodes.size(); i++) {
                    nodes.get(i)
                            .node
                            .accept(chosen.of(batch, matches.rows[bit], matches.counts[bit], nodes.get(i).tested));
                }
            }
        }
    }

    private Audience<Filtered> findAlone() {
        BitSet served = new BitSet();
        families.forEach(family -> family.serves(served));
        return audienceWithout(served);
    }

    private Audience<Filtered> audienceWithout(BitSet served) {
        Audience<Filtered> audience = new Audience<>(parts.code);
        for (int i = 0; i < parts.nodes.size(); i++) {
            SharedCode.Member member = parts.code.members().get(i);
            if (member.predicate() != SharedCode.NO_PREDICATE && !served.get(i)) {
                audience.add(member.predicate(), new Filtered(parts.nodes.get(i), member.tested()));
            }
        }
        return audience;
    }
}
