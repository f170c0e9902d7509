package io.tapscope.rts.engine;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.codegen.plan.Shedding;
import io.tapscope.lowlevel.shared.SharedCode;
import io.tapscope.lowlevel.shared.SharedNodes;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.routing.NodeInstance;
import io.tapscope.registry.tuple.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One capture thread's instances of the low-level nodes that share their packets and are shed together. */
final class NodeLane implements AutoCloseable {
    private final Arrangement.LanePlan plan;
    private final List<NodeInstance<Batch>> nodes;
    private final @Nullable SharedNodes shared;
    private final @Nullable Shedder shedder;
    private int halvings = -1;

    /** Each node comes with the bytes that its own table may take. */
    NodeLane(
            Arrangement.LanePlan plan,
            List<NodeInstance<Batch>> nodes,
            long[] tableBytes,
            Parameters parameters,
            Health health,
            long clockNanos) {
        this.plan = plan;
        this.nodes = nodes;
        SharedCode code = plan.shared();
        shared = code == null
                ? null
                : new SharedNodes(
                        code,
                        nodes,
                        parameters,
                        plan.queries().getLast().budget().overdraft(),
                        family -> Math.min(
                                Deployment.MAX_TABLE_BYTES,
                                family.recipients().stream()
                                        .mapToLong(recipient -> tableBytes[recipient.member()])
                                        .sum()),
                        clockNanos);
        shedder = plan.method() == Shedding.Method.NONE ? null : new Shedder(plan, nodes, parameters, health);
    }

    void accept(PacketBatch arrived, int overloadLevel) {
        PacketBatch batch = arrived;
        if (shedder != null) {
            weigh(plan.halvingsAt(overloadLevel));
            batch = shedder.apply(arrived, halvings);
        }
        if (batch.size() > 0 && shared != null) {
            shared.accept(batch);
        } else if (batch.size() > 0) {
            for (int i = 0; i < nodes.size(); i++) {
                nodes.get(i).accept(batch);
            }
        }
    }

    /** Comes before the nodes get the command. */
    void prepareFor(Command command) {
        if (shared != null) {
            shared.accept(command);
        }
        if (shedder != null) {
            shedder.report();
        }
    }

    @Override
    public void close() {
        if (shared != null) {
            shared.close();
        }
        if (shedder != null) {
            shedder.close();
        }
    }

    private void weigh(int wanted) {
        if (wanted != halvings && plan.method().samples()) {
            Command sampling = new Command.Sampling(wanted);
            prepareFor(sampling);
            nodes.forEach(node -> node.accept(sampling));
        }
        halvings = wanted;
    }
}
