package io.tapscope.rts.store;

import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowBuffer;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;
import io.tapscope.registry.type.Schema;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** The last node of a standing query: widens its rows to their stored form, and adds them to its log. */
public final class LogNode implements Node<TupleBatch> {
    /** Small beside a segment of the smallest quota. */
    private static final int RECORD_BYTES = 64 << 10;

    private final ResultLog log;
    private final LongSupplier clockNanos;
    private final Slot[] slots;
    private final RowBuffer wide;
    private final TupleCodec codec;
    private final StringArena scratch;

    public LogNode(ResultLog log, Schema schema, NodeContext context, LongSupplier clockNanos) {
        Schema stored = log.journal().header().schema();
        this.log = log;
        this.clockNanos = clockNanos;
        slots = IntStream.range(0, schema.size())
                .mapToObj(new Layout(schema)::slot)
                .toArray(Slot[]::new);
        wide = new RowBuffer(stored, context.allocator());
        codec = new TupleCodec(new Layout(stored));
        scratch = new StringArena(context.allocator());
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int i = 0; i < batch.size(); i++) {
            wide.add();
            for (int column = 0; column < slots.length; column++) {
                wide.copy(column, slots[column], batch.row(i));
            }
        }
        append(wide.take(), 0, batch.size());
    }

    @Override
    public void accept(Command command) {
        if (command instanceof Command.End) {
            log.finish(null);
        } else if (command instanceof Command.Heartbeat heartbeat) {
            log.heartbeat(heartbeat.clockNanos());
        }
    }

    private void append(TupleBatch rows, int from, int count) {
        long bytes = TupleCodec.HEADER_BYTES + codec.encodedBytes(rows, from, count);
        if (bytes > RECORD_BYTES && count > 1) {
            append(rows, from, count / 2);
            append(rows, from + count / 2, count - count / 2);
        } else if (bytes > Journal.MAX_RECORD_BYTES) {
            throw new LimitException(
                    "a row has " + bytes + " bytes, too many for the journal; select fewer or shorter strings");
        } else if (count > 0) {
            scratch.clear();
            long encoded = scratch.reserve(bytes);
            codec.encode(rows, from, count, encoded);
            log.append(count, clockNanos.getAsLong(), Memory.read(encoded, (int) bytes));
        }
    }
}
