package io.tapscope.offload.device;

import io.tapscope.offload.option.CardProfile;
import java.util.ArrayDeque;
import java.util.Queue;

/** The buffer of a simulated card, and its processors' time. It follows the timestamps, so a run repeats exactly. */
final class CardQueue {
    /** A longer way back is a step of the clock, and not disorder. */
    private static final long LONGEST_DISORDER_NANOS = 1_000_000_000;

    private final double cyclesPerNano;
    private final int bufferBytes;
    private final boolean drops;
    private final double[] freeAt;
    private final Queue<Waiting> waiting = new ArrayDeque<>();
    private long lastNanos = -1;
    private double now;
    private long waitingBytes;

    private record Waiting(double until, int bytes) {}

    /** Packets arrive at this multiple of their own pace. At 0 they wait for the card, as in a plain replay. */
    CardQueue(CardProfile profile, double speed) {
        drops = speed > 0;
        cyclesPerNano = profile.megahertz() / 1e3 / (drops ? speed : 1);
        bufferBytes = profile.bufferBytes();
        freeAt = new double[profile.processors()];
    }

    /** The processor that takes a frame, or -1 if there is no room for it to wait. */
    int admit(long timestampNanos, int bytes) {
        if (lastNanos < 0 || timestampNanos < lastNanos - LONGEST_DISORDER_NANOS) {
            lastNanos = timestampNanos;
        } else if (timestampNanos > lastNanos) {
            now += (double) (timestampNanos - lastNanos) * cyclesPerNano;
            lastNanos = timestampNanos;
        }
        int first = 0;
        for (int processor = 1; processor < freeAt.length; processor++) {
            first = freeAt[processor] < freeAt[first] ? processor : first;
        }
        while (!waiting.isEmpty() && waiting.element().until <= now) {
            waitingBytes -= waiting.remove().bytes;
        }
        if (drops && freeAt[first] > now) {
            if (waitingBytes + bytes > bufferBytes) {
                return -1;
            }
            waiting.add(new Waiting(freeAt[first], bytes));
            waitingBytes += bytes;
        }
        return first;
    }

    void occupy(int processor, long cycles) {
        freeAt[processor] = Math.max(freeAt[processor], now) + (double) cycles;
    }

    /** Those that all processors had between the first packet and the last. */
    double availableCycles() {
        return now * freeAt.length;
    }
}
