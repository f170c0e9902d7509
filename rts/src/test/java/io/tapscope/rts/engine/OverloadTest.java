package io.tapscope.rts.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OverloadTest {
    private static final long MILLISECOND = 1_000_000;

    private final Overload overload = new Overload();
    private long now;

    @Test
    void itShedsAboutWhatALinkOfEightTimesTheCapacityNeedsAndStopsWhenTheLoadDoes() {
        double lagNanos = 0;
        double longestLag = 0;
        int highest = 0;
        for (int period = 0; period < 2000; period++) {
            double workPerSecond = 8.0 / (1 << overload.level());
            lagNanos = Math.max(0, lagNanos + Overload.PERIOD_NANOS * (1 - 1 / workPerSecond));
            longestLag = Math.max(longestLag, lagNanos);
            highest = Math.max(highest, period((long) lagNanos, 0));
        }
        assertThat(highest).isBetween(3, 5);
        assertThat(longestLag).isLessThan(300 * MILLISECOND);
        for (int period = 0; period < 20; period++) {
            period(0, 0);
        }
        assertThat(overload.level()).isZero();
    }

    @Test
    void aPauseOrTheBurstOfAClosingWindowShedsNothing() {
        assertThat(Stream.of(0, 400, 300, 200, 100, 0).map(millis -> period(millis * MILLISECOND, 0)))
                .containsOnly(0);
        assertThat(Stream.of(0, 50, 90, 90, 60, 30, 0).map(megabytes -> period(0, megabytes << 20)))
                .containsOnly(0);
    }

    @Test
    void aBacklogThatKeepsGrowingOrALossDoes() {
        assertThat(Stream.of(1, 2, 3, 4).map(megabytes -> period(0, megabytes << 20)))
                .containsExactly(0, 0, 1, 2);
        overload.loss();
        assertThat(period(0, 0)).isEqualTo(3);
    }

    private int period(long lagNanos, long backlogBytes) {
        now += Overload.PERIOD_NANOS;
        overload.lag(lagNanos);
        overload.review(now, backlogBytes, 10);
        return overload.level();
    }
}
