package io.tapscope.highlevel.window;

/** Windows from {@code end - range} up to {@code end}, for each end that is a multiple of the slide. In seconds. */
public record Hop(long range, long slide) {
    /** The end of the first window that is still open at a time. */
    long firstEnd(long time) {
        return (Math.floorDiv(time, slide) + 1) * slide;
    }

    /** The end of the last window that holds a time. It is before the first if the time lies between two windows. */
    long lastEnd(long time) {
        return Math.floorDiv(time + range, slide) * slide;
    }

    @Override
    public String toString() {
        return "RANGE " + range + " SECONDS SLIDE " + slide + " SECONDS";
    }
}
