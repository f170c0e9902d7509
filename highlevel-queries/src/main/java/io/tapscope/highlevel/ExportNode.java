package io.tapscope.highlevel;

import io.tapscope.registry.cluster.BlockWriter;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.MessageFormat;
import io.tapscope.registry.cluster.TapRun;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.RowBuffer;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last node of a tap: turns the rows of its ports, and its clock, into {@link Message}s for a cluster. */
public final class ExportNode implements Node<TupleBatch> {
    private static final long SECOND = 1_000_000_000;

    private final long plan;
    private final TapRun run;
    private final List<BlockWriter> ports;
    private final long[] counts;
    private final @Nullable Windows windows;
    private final boolean hasWindowColumn;
    private final RowBuffer output;
    private final StringArena scratch;
    private final NodeContext context;
    private Parameters values;
    private long runId;
    private long clockNanos;
    private long sinceNanos;
    private long toldNanos;
    private boolean hasUntoldRows;
    private long windowRank;
    private long windowEndNanos;

    /** With the {@code windows} of a top-k, each message has rows of one window and says when that closes. */
    public ExportNode(long plan, TapRun run, List<Schema> ports, @Nullable WindowCode windows, NodeContext context) {
        this.plan = plan;
        this.run = run;
        this.ports = ports.stream()
                .map(port -> new BlockWriter(port, context.allocator()))
                .toList();
        this.windows = windows == null ? null : new Windows(windows, ports.getFirst(), context);
        this.context = context;
        hasWindowColumn = windows != null && !windows.columns().isEmpty();
        counts = new long[ports.size()];
        output = new RowBuffer(Message.SCHEMA, context.allocator());
        scratch = new StringArena(context.allocator());
        values = context.parameters();
        runId = run.id();
    }

    @Override
    public void accept(TupleBatch batch) {
        accept(0, batch);
    }

    @Override
    public void accept(int port, TupleBatch batch) {
        BlockWriter block = ports.get(port);
        for (int i = 0; i < batch.size(); i++) {
            long row = batch.row(i);
            if (windows != null && (windowEndNanos == 0 || (hasWindowColumn && windows.rankOf(row) != windowRank))) {
                send(port);
                windowRank = hasWindowColumn ? windows.rankOf(row) : 0;
                windowEndNanos = windows.closingNanos(row);
            }
            block.add(row);
            if (block.isFull()) {
                send(port);
            }
        }
        hasUntoldRows |= batch.size() > 0;
    }

    @Override
    public void accept(Command command) {
        switch (command) {
            case Command.Heartbeat beat -> advance(beat.clockNanos());
            case Command.Change change -> {
                values = values.updated(change.changed());
                beat(clockNanos);
            }
            case Command.End _ -> beat(run.isFinite() ? Message.Beat.ENDED : clockNanos);
            case Command.StepBack _, Command.Sampling _, Command.Flush _ -> {}
        }
        context.output().accept(command);
    }

    private void advance(long nanos) {
        if (nanos < clockNanos) {
            // Times will come twice, which a cluster takes only from a new run.
            beat(clockNanos);
            Arrays.fill(counts, 0);
            runId++;
            sinceNanos = nanos;
        } else if (clockNanos == 0 && !run.isFinite()) {
            sinceNanos = nanos + run.slackNanos();
        }
        clockNanos = nanos;
        if (hasUntoldRows || nanos / SECOND != toldNanos / SECOND) {
            beat(nanos);
        }
    }

    private void beat(long nanos) {
        for (int port = 0; port < counts.length; port++) {
            send(port);
        }
        toldNanos = nanos;
        hasUntoldRows = false;
        emit(new Message.Beat(nanos, sinceNanos, Arrays.stream(counts).boxed().toList(), values), 0);
    }

    private void send(int port) {
        int count = ports.get(port).size();
        ports.get(port).flush(block -> emit(new Message.Rows(port, counts[port], count, windowEndNanos, block), count));
        counts[port] += count;
    }

    private void emit(Message.Body body, int rows) {
        byte[] message = MessageFormat.encode(new Message(plan, runId, body));
        scratch.clear();
        output.add();
        output.set(0, rows);
        output.setString(1, scratch.copyOf(message), message.length);
        context.output().accept(output.take());
    }
}
