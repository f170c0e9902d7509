package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.field.Tally;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * A capture or a feed that arrives through a pipe or a socket. Windows close a slack after their end, so a packet can
 * be late.
 */
final class PipeSource implements PacketSource {
    /** A pipe whose packets are fresher than this is a live capture, whose silence means an idle link. */
    private static final long LIVE_LAG_MILLIS = 5000;

    /** Ctrl-C reaches the pipe's writer too, which needs a moment to pass on its last packets. */
    private static final long GRACE_MILLIS = 500;

    private static final long COUNT_DROPS_NANOS = 500_000_000;

    private final Chunker framer;
    private final Duration slack;
    private volatile long endMillis = Long.MAX_VALUE;

    PipeSource(Input input, Duration slack) {
        this(input.chunker(() -> new PipePump(input)), slack);
    }

    PipeSource(Chunker framer, Duration slack) {
        this.framer = framer;
        this.slack = slack;
    }

    @Override
    public int usefulThreads() {
        return 1;
    }

    @Override
    public void deliverTo(PacketReceiver receiver) {
        SlackDelivery delivery = new SlackDelivery(slack, receiver);
        Consumer<PacketBatch> deliver = delivery::deliver;
        long lastArrivalNanos = 0;
        boolean live = false;
        long countedNanos = System.nanoTime();
        try (ChunkBuffer buffer = new ChunkBuffer(1)) {
            while (receiver.wantsMore() && !framer.hasEnded() && System.currentTimeMillis() < endMillis) {
                Chunk chunk = framer.next(buffer, 1);
                if (chunk != null) {
                    chunk.forEachBatch(buffer.batch, deliver);
                    lastArrivalNanos = System.nanoTime();
                    live = Math.abs(System.currentTimeMillis() - delivery.lastNanos() / 1_000_000) < LIVE_LAG_MILLIS;
                } else if (live && !framer.isWithinRecord()) {
                    delivery.idle(System.nanoTime() - lastArrivalNanos);
                }
                delivery.applyEdits();
                if (System.nanoTime() - countedNanos > COUNT_DROPS_NANOS) {
                    countedNanos = System.nanoTime();
                    noteDrops(receiver, delivery);
                }
            }
            noteDrops(receiver, delivery);
        }
    }

    @Override
    public void finish() {
        endMillis = Math.min(endMillis, System.currentTimeMillis() + GRACE_MILLIS);
    }

    @Override
    public List<InputProblem> problems() {
        return framer.problems();
    }

    @Override
    public void close() {
        framer.close();
    }

    private void noteDrops(PacketReceiver receiver, SlackDelivery delivery) {
        long drops = framer.takeDrops();
        if (drops > 0) {
            receiver.note(Tally.KERNEL_DROPS, "udp", delivery.lastNanos(), delivery.lastNanos(), drops);
        }
    }
}
