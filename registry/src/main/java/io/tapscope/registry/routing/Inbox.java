package io.tapscope.registry.routing;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;
import io.tapscope.registry.type.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The queue in front of a high-level node. Its input passes straight through, unless the scheduler holds it back. */
final class Inbox implements Node<TupleBatch> {
    /** The nodes whose first input this one is. */
    final List<Inbox> readers = new ArrayList<>();

    /** Recent work: the bytes that came in, and the time that the node itself took. */
    long bytes;

    long nanos;

    /** The bytes of queued rows that its segment frees in a nanosecond. */
    double priority = Double.POSITIVE_INFINITY;

    private final Scheduler scheduler;
    private final Node<TupleBatch> node;
    private final Supplier<Stamp> stamp;
    private final TupleCodec[] codecs;
    private final TupleBatch[] views;
    private final Queue<Message> waiting = new ArrayDeque<>();

    /** When some work entered a ring, and the clock that its stream then had. */
    record Stamp(long originNanos, long clockNanos) {}

    /** A command or, if that is null, encoded rows. */
    private record Message(Stamp stamp, @Nullable Command command, int input, long address, long bytes) {}

    Inbox(Scheduler scheduler, Node<TupleBatch> node, List<Schema> inputs, Supplier<Stamp> stamp) {
        this.scheduler = scheduler;
        this.node = node;
        this.stamp = stamp;
        codecs = inputs.stream().map(Layout::new).map(TupleCodec::new).toArray(TupleCodec[]::new);
        views = inputs.stream().map(Layout::new).map(TupleBatch::new).toArray(TupleBatch[]::new);
    }

    @Override
    public void accept(TupleBatch batch) {
        accept(0, batch);
    }

    @Override
    public void accept(int input, TupleBatch batch) {
        long size = TupleCodec.HEADER_BYTES + codecs[input].encodedBytes(batch, 0, batch.size());
        if (scheduler.holdsBack(this)) {
            long address = scheduler.memory.allocate(size);
            codecs[input].encode(batch, 0, batch.size(), address);
            enqueue(new Message(stamp.get(), null, input, address, size));
        } else {
            run(null, input, batch, size);
        }
    }

    @Override
    public void accept(Command command) {
        if (scheduler.holdsBack(this)) {
            enqueue(new Message(stamp.get(), command, 0, 0, 0));
        } else {
            run(command, 0, views[0], 0);
        }
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    Stamp oldest() {
        return waiting.element().stamp;
    }

    void runOldest() {
        Message message = waiting.remove();
        if (message.command != null) {
            run(message.command, 0, views[0], 0);
        } else {
            run(
                    null,
                    message.input,
                    codecs[message.input].decode(message.address, views[message.input]),
                    message.bytes);
            scheduler.memory.free(message.address);
        }
    }

    private void enqueue(Message message) {
        waiting.add(message);
        scheduler.isWaiting(this);
    }

    private void run(@Nullable Command command, int input, TupleBatch rows, long size) {
        long start = scheduler.unclaimedNanos();
        if (command != null) {
            node.accept(command);
        } else {
            node.accept(input, rows);
        }
        bytes += size;
        nanos += scheduler.claimSince(start);
    }
}
