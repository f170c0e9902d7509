package io.tapscope.rts.engine;

import io.tapscope.capture.decode.Label;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.field.Tally;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** What one capture thread has to tell CaptureStats. It keeps nothing while no query reads that stream. */
final class Health {
    static final long SECOND = 1_000_000_000;

    private final Queue<Incident> own = new ArrayDeque<>();
    private final Queue<Incident> shared;
    private final IdentityHashMap<@Nullable Label, Traffic> traffic = new IdentityHashMap<>();
    private boolean wanted;

    /** The frames of one interface in one second. */
    private static final class Traffic {
        long startNanos;
        long packets;
        long bytes;
        long skipped;
        long duplicates;
    }

    /** Other threads put their incidents in {@code shared}, and whichever capture thread comes first takes them. */
    Health(Queue<Incident> shared) {
        this.shared = shared;
    }

    void setWanted(boolean read) {
        wanted = read;
    }

    void note(Incident incident) {
        if (wanted) {
            own.add(incident);
        }
    }

    /** Counts packets that reached the queries or, if they are {@code copies}, that did not. */
    void count(PacketBatch batch, boolean copies) {
        long[] timestamps = batch.timestampNanos;
        int[] places = batch.interfaceIndex;
        boolean named = !batch.interfaces.isEmpty();
        for (int from = batch.from(), last = batch.to(), to; wanted && from < last; from = to) {
            long start = timestamps[from] / SECOND * SECOND;
            int place = places[from];
            to = from + 1;
            while (to < last && timestamps[to] >= start && timestamps[to] - start < SECOND && places[to] == place) {
                to++;
            }
            Traffic second = second(named ? batch.interfaces.get(place) : null, start);
            if (copies) {
                second.duplicates += to - from;
            } else {
                second.packets += to - from;
                second.bytes += batch.wireBytes(from, to);
                boolean isFeed = batch.frames().linkType[from] == LinkType.NONE.code();
                second.skipped += isFeed ? 0 : batch.ip().countSkipped(from, to);
            }
        }
    }

    /** Turns the running counts into incidents. */
    void settle() {
        traffic.forEach(this::settle);
    }

    @Nullable
    Incident poll() {
        return own.isEmpty() ? shared.poll() : own.remove();
    }

    private Traffic second(@Nullable Label iface, long startNanos) {
        Traffic second = traffic.computeIfAbsent(iface, _ -> new Traffic());
        if (second.startNanos != startNanos) {
            settle(iface, second);
            second.startNanos = startNanos;
        }
        return second;
    }

    private void settle(@Nullable Label iface, Traffic second) {
        if (second.packets + second.duplicates > 0) {
            String name = iface == null ? null : iface.text();
            long at = second.startNanos;
            note(new Incident(Tally.PACKETS, name, null, at, at, second.packets));
            note(new Incident(Tally.BYTES, name, null, at, at, second.bytes));
            note(new Incident(Tally.SKIPPED, name, null, at, at, second.skipped));
            note(new Incident(Tally.DUPLICATES, name, null, at, at, second.duplicates));
            second.packets = 0;
            second.bytes = 0;
            second.skipped = 0;
            second.duplicates = 0;
        }
    }
}
