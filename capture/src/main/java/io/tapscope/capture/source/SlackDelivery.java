package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.node.Command;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Delivers packets that cannot be read ahead, with the heartbeats of a {@link SlackClock}. */
final class SlackDelivery {
    private final SlackClock clock;
    private final PacketReceiver receiver;
    private long announcedNanos;

    SlackDelivery(Duration slack, PacketReceiver receiver) {
        // With the band of a feed in it, the slack may be more than a long holds.
        clock = new SlackClock(TimeUnit.NANOSECONDS.convert(slack));
        this.receiver = receiver;
    }

    /** A batch is cut only where a packet needs the exact clock: when it is behind it, or the clock steps back. */
    void deliver(PacketBatch batch) {
        int from = batch.from();
        int to = batch.to();
        long now = announcedNanos;
        for (int i = from; i < to; i++) {
            long before = now;
            now = clock.observe(batch.timestampNanos[i]);
            if (now != announcedNanos && (batch.timestampNanos[i] < now || now < before)) {
                receiver.accept(batch.unscheduledPart(from, i));
                from = i;
                announce(before);
                announce(now);
            }
        }
        receiver.accept(batch.unscheduledPart(from, to));
        announce(now);
    }

    void idle(long silentNanos) {
        announce(clock.idle(silentNanos));
    }

    void applyEdits() {
        receiver.applyEdits(Math.max(announcedNanos, lastNanos()));
    }

    /** The timestamp of the last packet. */
    long lastNanos() {
        return clock.lastNanos();
    }

    private void announce(long clockNanos) {
        if (clockNanos != announcedNanos) {
            announcedNanos = clockNanos;
            receiver.accept(new Command.Heartbeat(clockNanos));
        }
    }
}
