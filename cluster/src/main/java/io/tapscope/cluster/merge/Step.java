package io.tapscope.cluster.merge;

import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.registry.cluster.BlockReader;
import io.tapscope.registry.cluster.BlockWriter;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.rts.Distributed;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A node, and its way into a checkpoint. An aggregation, a sort or a join shows the rows that it holds. A sliding
 * window or a lag is given its recent input again, with its output muted.
 */
final class Step implements Node<TupleBatch> {
    private static final long UNSTAMPED = -1;

    final NodePlan plan;
    private final Allocator memory;
    private final Node<TupleBatch> node;
    private final List<BlockReader> readers;
    private final List<BlockWriter> writers;
    private final boolean isReplayed;
    private final long backNanos;
    private final Deque<Piece> recent = new ArrayDeque<>();
    private final List<byte[]> unstamped = new ArrayList<>();
    private long rowsIn;
    private long clockNanos;
    private boolean isMuted;
    private boolean hasEnded;

    /** Rows for an input that came under a clock or, last of all, the node's progress. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Piece(int input, long clockNanos, long rowsIn, byte[] block) {
        static final int PROGRESS = -1;
        private static final int HEADER_BYTES = 2 * Integer.BYTES + 2 * Long.BYTES;

        byte[] encode(int step) {
            return ByteBuffer.allocate(HEADER_BYTES + block.length)
                    .putInt(step)
                    .putInt(input)
                    .putLong(clockNanos)
                    .putLong(rowsIn)
                    .put(block)
                    .array();
        }

        static int stepOf(byte[] entry) {
            return ByteBuffer.wrap(entry).getInt();
        }

        static Piece decode(byte[] entry) {
            ByteBuffer header = ByteBuffer.wrap(entry).position(Integer.BYTES);
            return new Piece(
                    header.getInt(),
                    header.getLong(),
                    header.getLong(),
                    Arrays.copyOfRange(entry, HEADER_BYTES, entry.length));
        }

        Piece forFirstInput() {
            return new Piece(0, clockNanos, rowsIn, block);
        }
    }

    Step(Distributed query, NodePlan plan, Parameters values, Budget budget, Output readersOfNode) {
        this.plan = plan;
        memory = new Allocator(budget);
        readers = plan.inputs().stream()
                .map(input -> new BlockReader(input.schema(), memory))
                .toList();
        writers = plan.inputs().stream()
                .map(input -> new BlockWriter(input.schema(), memory))
                .toList();
        isReplayed = plan.operation() instanceof Operation.Slide || plan.operation() instanceof Operation.Lag;
        backNanos = query.reach().backNanos();
        Output output = new Output() {
            @Override
            public void accept(TupleBatch batch) {
                if (!isMuted) {
                    readersOfNode.accept(batch);
                }
            }

            @Override
            public void accept(Command command) {
                if (!isMuted) {
                    readersOfNode.accept(command);
                }
            }
        };
        node = query.factoryOf(plan).initialize(new NodeContext(memory, new NodeCounters(), output, values, Set.of()));
    }

    @Override
    public void accept(TupleBatch batch) {
        accept(0, batch);
    }

    @Override
    public void accept(int input, TupleBatch batch) {
        if (isReplayed) {
            writers.getFirst().addAll(batch, unstamped::add);
        }
        if (!node.isSatisfied()) {
            rowsIn += batch.size();
            node.accept(input, batch);
        }
    }

    @Override
    public void accept(Command command) {
        if (command instanceof Command.Heartbeat beat) {
            // Rows come just before the heartbeat that releases them, so that one bounds their time.
            clockNanos = Math.max(clockNanos, beat.clockNanos());
            writers.getFirst().flush(unstamped::add);
            recent.addAll(unstamped.stream()
                    .map(block -> new Piece(0, clockNanos, 0, block))
                    .toList());
            unstamped.clear();
            while (!recent.isEmpty() && recent.getFirst().clockNanos < clockNanos - backNanos) {
                recent.removeFirst();
            }
        }
        // A LIMIT that was satisfied before a restart must end its readers again, and only once.
        if (!hasEnded) {
            hasEnded = node.isSatisfied() || command instanceof Command.End;
            node.accept(hasEnded ? Command.END : command);
        }
    }

    void save(Consumer<Piece> saved) {
        if (isReplayed) {
            writers.getFirst().flush(unstamped::add);
            recent.forEach(saved);
            unstamped.forEach(block -> saved.accept(new Piece(0, UNSTAMPED, 0, block)));
        } else {
            saveHeldRows(saved);
        }
        saved.accept(new Piece(Piece.PROGRESS, clockNanos, rowsIn, new byte[0]));
    }

    /** Takes the pieces in the order in which they were saved. */
    void restore(Piece piece) {
        isMuted = isReplayed;
        if (piece.input == Piece.PROGRESS) {
            rowsIn = piece.rowsIn;
            clockNanos = piece.clockNanos;
            node.resume(rowsIn);
            if (isReplayed && clockNanos > 0) {
                node.accept(new Command.Heartbeat(clockNanos));
            }
        } else {
            readers.get(piece.input).forEachBatch(piece.block, node::accept);
            if (isReplayed && piece.clockNanos == UNSTAMPED) {
                unstamped.add(piece.block);
            } else if (isReplayed) {
                recent.add(piece);
            }
        }
        isMuted = false;
    }

    @Override
    public void free() {
        node.free();
        memory.close();
    }

    /** The nodes of a cluster that hold anything give it to their twin as its input. */
    private void saveHeldRows(Consumer<Piece> saved) {
        List<Exit> inputs = IntStream.range(0, writers.size())
                .mapToObj(i -> new Exit(writers.get(i), block -> saved.accept(new Piece(i, 0, 0, block))))
                .toList();
        node.copyTo(new Node<>() {
            @Override
            public void accept(TupleBatch batch) {
                accept(0, batch);
            }

            @Override
            public void accept(int input, TupleBatch batch) {
                inputs.get(input).accept(batch);
            }

            @Override
            public void accept(Command command) {}
        });
        inputs.forEach(Exit::flush);
    }
}
