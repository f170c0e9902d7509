package io.tapscope.cluster.merge;

import io.tapscope.codegen.function.Bytes;
import io.tapscope.codegen.split.ClusterPlan;
import io.tapscope.registry.cluster.BlockReader;
import io.tapscope.registry.cluster.BlockWriter;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Divides the rows of the taps among partitions, by a hash of their keys that is the same in every process. */
public final class Divider implements AutoCloseable {
    public static final int MAX_TAPS = 1024;

    /** Above the bits that a tap's files or interfaces take in a position. */
    private static final int TAP_SHIFT = 53;

    private final Allocator memory = new Allocator(Budget.unlimited());
    private final List<Port> ports = new ArrayList<>();

    @FunctionalInterface
    public interface Outlet {
        void rows(int partition, byte[] block);
    }

    private record Port(BlockReader reader, List<Slot> keys, List<Slot> positions, List<BlockWriter> partitions) {}

    public Divider(ClusterPlan plan, int partitions) {
        for (ClusterPlan.Port port : plan.ports()) {
            Layout layout = new Layout(port.schema());
            ports.add(new Port(
                    new BlockReader(port.schema(), memory),
                    port.keys().stream().map(layout::slot).toList(),
                    port.positions().stream().map(layout::slot).toList(),
                    Stream.generate(() -> new BlockWriter(port.schema(), memory))
                            .limit(port.keys().isEmpty() ? 1 : partitions)
                            .toList()));
        }
    }

    /** Packets of the same time come in the order of their taps, as they do in that of their files in one run. */
    public void accept(int tap, int number, byte[] block, Outlet outlet) {
        Port port = ports.get(number);
        port.reader.forEachRow(block, (_, row) -> {
            for (Slot position : port.positions) {
                if (!position.isNull(row)) {
                    position.set(row, position.lane(0).read(row) ^ ((long) tap << TAP_SHIFT));
                }
            }
            port.partitions
                    .get((int) Math.unsignedMultiplyHigh(hash(port.keys, row), port.partitions.size()))
                    .add(row);
        });
        for (int i = 0; i < port.partitions.size(); i++) {
            int partition = i;
            port.partitions.get(i).flush(rows -> outlet.rows(partition, rows));
        }
    }

    @Override
    public void close() {
        memory.close();
    }

    private static long hash(List<Slot> keys, long row) {
        long hash = 0;
        for (Slot key : keys) {
            long first = key.lane(0).read(row);
            hash = switch (key.type()) {
                case STRING ->
                    Bytes.hash(Bytes.FIXED_SEED, hash, first, key.lane(1).read(row));
                case IP ->
                    Bytes.hash(
                            Bytes.FIXED_SEED,
                            hash,
                            first,
                            key.lane(1).read(row),
                            key.lane(2).read(row));
                default -> Bytes.hash(Bytes.FIXED_SEED, hash, first);
            };
        }
        return hash;
    }
}
