package io.tapscope.registry.type;

import java.util.List;

/**
 * What a query's columns mean to a chart, an export or a reader.
 *
 * @param timeColumn the first integer that follows the stream's clock, or -1
 * @param unitNanos what 1 in that column stands for, counted from 1970
 * @param windowNanos how often its value changes; without it, the length of the windows that are not selected, or 0
 * @param lagNanos how far it may be behind the clock, apart from its rounding
 * @param overlapNanos how much of its time a sliding window shares with the one before; otherwise 0
 * @param isWindowed whether the rows that share its value sum up one window, and are not single events
 * @param measures the numbers that are not keys of a grouping, and do not follow the clock
 * @param keys the other columns that do not follow it
 */
public record Shape(
        int timeColumn,
        long unitNanos,
        long windowNanos,
        long lagNanos,
        long overlapNanos,
        boolean isWindowed,
        List<Integer> measures,
        List<Integer> keys) {
    public boolean hasTime() {
        return timeColumn >= 0;
    }

    /** The length of the windows that its rows sum up; 0 if they are single events. */
    public long ownWindowNanos() {
        return isWindowed || !hasTime() ? windowNanos : 0;
    }
}
