package io.tapscope.cluster.merge;

import io.tapscope.registry.cluster.BlockWriter;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.Consumer;

/** Writes a stream's rows as blocks, and notes its clock. */
final class Exit implements Receiver<TupleBatch> {
    private final BlockWriter rows;
    private final Consumer<byte[]> taker;
    long clockNanos;

    Exit(BlockWriter rows, Consumer<byte[]> taker) {
        this.rows = rows;
        this.taker = taker;
    }

    @Override
    public void accept(TupleBatch batch) {
        rows.addAll(batch, taker);
    }

    @Override
    public void accept(Command command) {
        if (command instanceof Command.Heartbeat beat) {
            clockNanos = Math.max(clockNanos, beat.clockNanos());
        } else if (command instanceof Command.End) {
            clockNanos = Message.Beat.ENDED;
        }
    }

    void flush() {
        rows.flush(taker);
    }
}
