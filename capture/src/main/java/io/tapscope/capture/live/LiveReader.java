package io.tapscope.capture.live;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.field.Tally;
import io.tapscope.capture.source.PacketReceiver;
import io.tapscope.registry.node.Command;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * One capture thread's loop over its taps. Its position in the stream is that of the tap that is furthest behind, and
 * follows the host's clock only while no packet is waiting, so a heartbeat never overtakes one.
 */
final class LiveReader {
    /** Heartbeats fall on multiples of this, and so on the end of any window of whole seconds. */
    private static final long TICK_NANOS = 50_000_000;

    private static final long PARK_NANOS = 6_000_000;
    private static final long AWAITED_PARK_NANOS = 1_000_000;

    /** An edit that lies further ahead got its time before the clock was set back. */
    private static final long FURTHEST_EDIT_NANOS = 100_000_000;

    private final Cursor[] cursors;
    private final long slackNanos;
    private final LongSupplier clock;
    private final Set<String> broken;
    private final PacketReceiver receiver;
    private long announcedNanos;
    private long reportedNanos;

    /** A tap, and those of its packets that have been read but not delivered. */
    private final class Cursor {
        final String name;
        final Tap tap;
        final PacketBatch batch = new PacketBatch();
        int next;
        int count;
        long positionNanos;

        Cursor(String name, Tap tap) {
            this.name = name;
            this.tap = tap;
        }

        void refill(long nowNanos) {
            if (next == count) {
                tap.read(batch);
                next = 0;
                count = batch.size();
                long caughtUp = count == 0 ? tap.caughtUpTo(nowNanos) : 0;
                positionNanos = caughtUp == 0 ? positionNanos : caughtUp;
            }
        }

        /** Delivers the packets up to the first whose time is outside this range, and returns their number. */
        int deliver(long fromNanos, long toNanos) {
            long[] timestamps = batch.timestampNanos;
            int first = next;
            int end = first;
            long earliest = Long.MAX_VALUE;
            for (; end < count && timestamps[end] >= fromNanos && timestamps[end] < toNanos; end++) {
                earliest = Math.min(earliest, timestamps[end]);
            }
            if (end > first) {
                receiver.accept(earliest < announcedNanos ? batch.unscheduledPart(first, end) : batch.part(first, end));
            }
            next = end;
            positionNanos = count == 0 ? positionNanos : timestamps[Math.min(end, count - 1)];
            return end - first;
        }
    }

    /** Takes a link's name out of {@code broken} as it reports the outage. */
    LiveReader(
            List<Link> links,
            int thread,
            Duration slack,
            LongSupplier clock,
            Set<String> broken,
            PacketReceiver receiver) {
        cursors = links.stream()
                .map(link -> new Cursor(link.name(), link.tap(thread)))
                .toArray(Cursor[]::new);
        slackNanos = slack.toNanos();
        this.clock = clock;
        this.broken = broken;
        this.receiver = receiver;
        reportedNanos = clock.getAsLong();
    }

    void readUntil(LongSupplier endNanos) {

        while (receiver.wantsMore()) {
            long before = clock.getAsLong();
            for (Cursor cursor : cursors) {
                cursor.refill(before);
            }
            long now = clock.getAsLong();
            if (now < announcedNanos) {
                pause(stepBack(now), true);
                continue;
            }
            // Read after the taps: an edit that is not known yet will fall after all packets in hand.
            long end = endNanos.getAsLong();
            long cut = Math.min(end, receiver.nextEditNanos());
            int delivered = 0;
            long position = cut;
            for (Cursor cursor : cursors) {
                delivered += cursor.deliver(0, cut);
                position = Math.min(position, cursor.positionNanos);
            }
            tick(now, position);
            if (position < cut && (cut == PacketReceiver.NO_EDIT || cut - now < FURTHEST_EDIT_NANOS)) {
                pause(delivered, receiver.sendBacklog() || cut != PacketReceiver.NO_EDIT);
            } else if (cut == end) {
                report(now);
                receiver.accept(new Command.Heartbeat(Math.max(announcedNanos, Math.min(cut, now))));
                return;
            } else {
                receiver.applyEdit(Math.min(cut, now));
            }
        }
    }

    /** Sleeping costs less than being woken for each block, and the ring holds far more than one sleep brings. */
    private static void pause(int delivered, boolean awaited) {
        if (delivered == 0) {
            LockSupport.parkNanos(awaited ? AWAITED_PARK_NANOS : PARK_NANOS);
        }
    }

    /** The packets that have the old time go first. Returns their number. */
    private int stepBack(long now) {
        int delivered = 0;
        boolean waiting = false;
        for (Cursor cursor : cursors) {
            delivered += cursor.deliver(now + 1, Long.MAX_VALUE);
            waiting |= cursor.positionNanos > now;
        }
        if (!waiting) {
            announcedNanos = Math.max(1, now - slackNanos);
            reportedNanos = now;
            receiver.accept(new Command.Heartbeat(announcedNanos));
            receiver.note(Tally.CLOCK_STEP, cursors[0].name, now, now, 1);
        }
        return delivered;
    }

    private void tick(long now, long position) {
        long clockNanos = (Math.min(now, position) - slackNanos) / TICK_NANOS * TICK_NANOS;
        if (clockNanos > announcedNanos) {
            report(now);
            announcedNanos = clockNanos;
            receiver.accept(new Command.Heartbeat(clockNanos));
        }
    }

    private void report(long now) {
        for (Cursor cursor : cursors) {
            receiver.note(Tally.KERNEL_DROPS, cursor.name, reportedNanos, now, cursor.tap.takeDrops());
            if (broken.remove(cursor.name)) {
                receiver.note(Tally.DOWN, cursor.name, reportedNanos - LiveSource.CHECK_NANOS, now, 1);
            }
        }
        reportedNanos = now;
    }
}
