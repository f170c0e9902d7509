package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.node.Command;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** A capture that arrives through a pipe. Windows close a slack after their end, so a packet can be late. */
final class PipeSource implements PacketSource {
    /** A pipe whose packets are fresher than this is a live capture, whose silence means an idle link. */
    private static final long LIVE_LAG_MILLIS = 5000;

    private final StreamFramer framer;
    private final SlackClock clock;
    private long announcedNanos;

    PipeSource(Input input, Duration slack) {
        framer = new StreamFramer(input, () -> new PipePump(input));
        clock = new SlackClock(slack.toNanos());
    }

    @Override
    public int usefulThreads() {
        return 1;
    }

    @Override
    public void deliverTo(PacketReceiver receiver) {
        Consumer<PacketBatch> deliver = batch -> deliver(batch, receiver);
        long lastArrivalNanos = 0;
        boolean live = false;
        try (ChunkBuffer buffer = new ChunkBuffer(1)) {
            while (receiver.wantsMore() && !framer.hasEnded()) {
                Chunk chunk = framer.next(buffer, 1);
                if (chunk != null) {
                    chunk.forEachBatch(buffer.batch, deliver);
                    lastArrivalNanos = System.nanoTime();
                    live = Math.abs(System.currentTimeMillis() - clock.lastNanos() / 1_000_000) < LIVE_LAG_MILLIS;
                } else if (live && !framer.isWithinRecord()) {
                    announce(clock.idle(System.nanoTime() - lastArrivalNanos), receiver);
                }
            }
        }
    }

    @Override
    public double progress() {
        return Double.NaN;
    }

    @Override
    public List<InputProblem> problems() {
        return framer.problems();
    }

    @Override
    public void close() {
        framer.close();
    }

    /** A batch is cut only where a packet needs the exact clock: when it is behind it, or the clock steps back. */
    private void deliver(PacketBatch batch, PacketReceiver receiver) {
        int count = batch.size();
        int from = 0;
        long now = announcedNanos;
        for (int i = 0; i < count; i++) {
            long before = now;
            now = clock.observe(batch.timestampNanos[i]);
            if (now != announcedNanos && (batch.timestampNanos[i] < now || now < before)) {
                receiver.accept(batch.unscheduledPart(from, i));
                from = i;
                announce(before, receiver);
                announce(now, receiver);
            }
        }
        receiver.accept(batch.unscheduledPart(from, count));
        announce(now, receiver);
    }

    private void announce(long clockNanos, PacketReceiver receiver) {
        if (clockNanos != announcedNanos) {
            announcedNanos = clockNanos;
            receiver.accept(new Command.Heartbeat(clockNanos));
        }
    }
}
