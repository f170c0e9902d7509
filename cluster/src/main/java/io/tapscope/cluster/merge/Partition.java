package io.tapscope.cluster.merge;

import io.tapscope.codegen.split.ClusterPlan;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.registry.cluster.BlockReader;
import io.tapscope.registry.cluster.BlockWriter;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.routing.Fanout;
import io.tapscope.registry.routing.Junction;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.rts.Distributed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One instance of the nodes of a stage. Their state is the rows that they hold, which fresh nodes can take up. */
final class Partition implements AutoCloseable {
    private final Allocator memory;
    private final Map<String, Fanout> streams = new HashMap<>();
    private final List<NodePlan.Upstream> inputs;
    private final List<BlockReader> readers;
    private final List<Step> steps = new ArrayList<>();
    private final List<Exit> exits = new ArrayList<>();

    @FunctionalInterface
    interface Outlet {
        void rows(int output, byte[] block);
    }

    Partition(Distributed query, ClusterPlan.Stage stage, Parameters values, Budget budget, Outlet outlet) {
        memory = new Allocator(budget);
        inputs = stage.inputs();
        readers = inputs.stream()
                .map(input -> new BlockReader(input.schema(), memory))
                .toList();
        for (NodePlan node : stage.nodes()) {
            steps.add(new Step(query, node, values, budget, streamOf(node.name())));
            List<Receiver<TupleBatch>> ports =
                    Junction.portsOf(steps.getLast(), node.inputs().size());
            for (int i = 0; i < ports.size(); i++) {
                streamOf(node.inputs().get(i).name()).add(ports.get(i));
            }
        }
        for (NodePlan.Upstream output : stage.outputs()) {
            int number = exits.size();
            exits.add(new Exit(new BlockWriter(output.schema(), memory), block -> outlet.rows(number, block)));
            streamOf(output.name()).add(exits.getLast());
        }
    }

    void accept(int input, byte[] block) {
        readers.get(input).forEachBatch(block, streamOf(inputs.get(input).name())::accept);
        exits.forEach(Exit::flush);
    }

    void accept(Command command) {
        inputs.forEach(input -> streamOf(input.name()).accept(command));
        exits.forEach(Exit::flush);
    }

    /** That of its slowest output. */
    long clockNanos() {
        return exits.stream().mapToLong(exit -> exit.clockNanos).min().orElseThrow();
    }

    List<byte[]> save() {
        List<byte[]> entries = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            int number = i;
            steps.get(i).save(piece -> entries.add(piece.encode(number)));
        }
        return entries;
    }

    void restore(Iterable<byte[]> entries) {
        for (byte[] entry : entries) {
            Step step = steps.get(Step.Piece.stepOf(entry));
            Step.Piece piece = Step.Piece.decode(entry);
            // The node before a join hashes the keys, which this process does differently.
            boolean isJoin = step.plan.operation() instanceof Operation.Join && piece.input() != Step.Piece.PROGRESS;
            if (isJoin) {
                stepOf(step.plan.inputs().get(piece.input()).name()).restore(piece.forFirstInput());
            } else {
                step.restore(piece);
            }
        }
    }

    @Override
    public void close() {
        steps.forEach(Step::free);
        memory.close();
    }

    private Fanout streamOf(String name) {
        return streams.computeIfAbsent(name, _ -> new Fanout());
    }

    private Step stepOf(String name) {
        return steps.stream()
                .filter(step -> step.plan.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
