package io.tapscope.rts.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.codegen.analyze.CaptureStats;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.RowBuffer;
import io.tapscope.registry.tuple.TupleBatch;
import org.jspecify.annotations.Nullable;

/** The low-level node of CaptureStats: writes its thread's incidents as rows, one for each second that they touch. */
final class HealthNode implements Node<Batch> {
    /** A longer stretch is a jump of the clock. */
    private static final long MOST_SECONDS = 3600;

    private final Health health;
    private final Output output;
    private final RowBuffer rows;
    private final StringArena strings;
    private long clockNanos;

    HealthNode(Health health, NodeContext context) {
        this.health = health;
        output = context.output();
        rows = new RowBuffer(CaptureStats.EVENTS, context.allocator());
        strings = new StringArena(context.allocator());
        health.setWanted(true);
    }

    @Override
    public void accept(Batch batch) {
        health.count((PacketBatch) batch, false);
        writeIncidents();
    }

    @Override
    public void accept(Command command) {
        health.settle();
        writeIncidents();
        send();
        if (command instanceof Command.Heartbeat beat) {
            clockNanos = beat.clockNanos();
        }
        output.accept(command);
    }

    @Override
    public void free() {
        health.setWanted(false);
    }

    /** What belongs to a closed second goes into the first open one, so that totals stay exact. */
    private void writeIncidents() {
        for (Incident incident = health.poll(); incident != null; incident = health.poll()) {
            long last = Math.max(clockNanos, incident.toNanos()) / Health.SECOND;
            long first =
                    Math.clamp(Math.max(clockNanos, incident.fromNanos()) / Health.SECOND, last - MOST_SECONDS, last);
            long left = incident.amount();
            for (long second = first; second <= last; second++) {
                long share = Math.ceilDiv(left, last - second + 1);
                write(second, incident, share);
                left -= share;
            }
        }
    }

    private void write(long second, Incident incident, long amount) {
        if (rows.isFull()) {
            send();
        }
        rows.add();
        rows.set(0, second);
        setString(1, incident.iface());
        setString(2, incident.query());
        rows.set(3, incident.what().code());
        rows.set(4, amount);
    }

    private void setString(int column, @Nullable String text) {
        if (text != null) {
            long address = strings.reserve(text.length());
            Memory.write(text.getBytes(ISO_8859_1), text.length(), address);
            rows.setString(column, address, text.length());
        }
    }

    private void send() {
        TupleBatch batch = rows.take();
        if (batch.size() > 0) {
            output.accept(batch);
        }
        strings.clear();
    }
}
