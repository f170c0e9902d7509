package io.tapscope.capture.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.field.Tally;
import io.tapscope.capture.source.PacketReceiver;
import io.tapscope.registry.node.Command;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The order of packets, heartbeats and edits, with a clock and taps that the test moves step by step. */
@Timeout(20)
class LiveReaderTest implements PacketReceiver {
    private static final long MILLI = 1_000_000;

    private final List<String> events = new ArrayList<>();
    private final Queue<Runnable> steps = new ArrayDeque<>();
    private final FakeLink left = new FakeLink();
    private final FakeLink right = new FakeLink();
    private long nowMillis = 100_000;
    private long editNanos = NO_EDIT;
    private int rounds;

    private static final class FakeLink implements Link, Tap {
        final Queue<Integer> readable = new ArrayDeque<>();
        boolean holdsBack;

        @Override
        public void read(PacketBatch batch) {
            int count = 0;
            for (; !readable.isEmpty() && count < 2; count++) {
                batch.timestampNanos[count] = readable.remove() * MILLI;
            }
            batch.filled(count);
        }

        @Override
        public long caughtUpTo(long nowNanos) {
            return holdsBack ? 0 : nowNanos;
        }

        @Override
        public long takeDrops() {
            return 0;
        }

        @Override
        public String name() {
            return "eth0";
        }

        @Override
        public Tap tap(int thread) {
            return this;
        }

        @Override
        public void require(boolean wholeFrames) {}

        @Override
        public boolean check() {
            return true;
        }

        @Override
        public void close() {}
    }

    @Test
    void aHeartbeatWaitsForPacketsThatAreQueuedOrHeldBackOnAnyTap() {
        steps.add(() -> {
            nowMillis = 107_000;
            left.readable.addAll(List.of(100_100, 100_200, 103_000));
            right.holdsBack = true;
        });
        steps.add(() -> {
            right.readable.add(100_500);
            right.holdsBack = false;
        });
        assertThat(run())
                .containsExactly("beat 99000", "100100", "100200", "103000", "100500", "beat 99500", "beat 106000");
    }

    @Test
    void anEditFallsAtItsTimeOnAllTaps() {
        steps.add(() -> {
            nowMillis = 100_040;
            editNanos = 100_020 * MILLI;
            left.readable.addAll(List.of(100_010, 100_030));
            right.holdsBack = true;
        });
        steps.add(() -> right.readable.addAll(List.of(100_019, 100_020)));
        assertThat(run()).containsExactly("beat 99000", "100010", "100019", "edit 100020", "100030", "100020");
    }

    @Test
    void afterTheClockIsSetBackTheOldPacketsGoFirstAndTheNewAreNotLate() {
        steps.add(() -> {
            nowMillis = 5000;
            left.readable.addAll(List.of(100_001, 100_002, 100_003, 4990));
            editNanos = 100_004 * MILLI;
        });
        steps.add(() -> left.readable.add(3000));
        assertThat(run())
                .containsExactly(
                        "beat 99000",
                        "100001",
                        "100002",
                        "100003",
                        "beat 4000",
                        "CLOCK_STEP",
                        "4990",
                        "edit 5000",
                        "3000 maybe late");
    }

    private List<String> run() {
        steps.add(() -> {});
        new LiveReader(List.of(left, right), 0, Duration.ofSeconds(1), () -> nowMillis * MILLI, new HashSet<>(), this)
                .readUntil(() -> NO_EDIT);
        return events;
    }

    /** Lets the reader settle before each step. */
    @Override
    public boolean wantsMore() {
        if (++rounds % 8 == 0) {
            steps.remove().run();
        }
        return !steps.isEmpty();
    }

    @Override
    public void accept(PacketBatch batch) {
        for (int i = batch.from(); i < batch.to(); i++) {
            events.add(batch.timestampNanos[i] / MILLI + (batch.mayBeLate() ? " maybe late" : ""));
        }
    }

    @Override
    public void accept(Command command) {
        events.add("beat " + ((Command.Heartbeat) command).clockNanos() / MILLI);
    }

    @Override
    public long nextEditNanos() {
        return editNanos;
    }

    @Override
    public void applyEdit(long atNanos) {
        events.add("edit " + atNanos / MILLI);
        editNanos = NO_EDIT;
    }

    @Override
    public void note(Tally what, String iface, long fromNanos, long toNanos, long amount) {
        if (amount > 0) {
            events.add(what.name());
        }
    }

    @Override
    public boolean needsHeartbeats() {
        return false;
    }

    @Override
    public boolean sendBacklog() {
        return false;
    }
}
