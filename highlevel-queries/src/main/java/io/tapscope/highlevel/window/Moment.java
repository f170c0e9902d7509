package io.tapscope.highlevel.window;

/** When a step is: at the end of a slide, or at the arrival of one row. */
final class Moment {
    static final long NANOS_PER_SECOND = 1_000_000_000;

    /** The end of a slide comes before all rows of its second. */
    private static final long END_OF_SLIDE = -1;

    long second;

    private long nanos;
    private long source;
    private long position;

    Moment atEndOfSlide(long end) {
        return set(end, END_OF_SLIDE, 0, 0);
    }

    Moment atRow(long timeNanos, long rowSource, long rowPosition) {
        return set(timeNanos / NANOS_PER_SECOND, timeNanos % NANOS_PER_SECOND, rowSource, rowPosition);
    }

    Moment at(Moment other) {
        return set(other.second, other.nanos, other.source, other.position);
    }

    boolean isBefore(Moment other) {
        if (second != other.second) {
            return second < other.second;
        }
        return nanos != other.nanos
                ? nanos < other.nanos
                : source != other.source ? source < other.source : position < other.position;
    }

    private Moment set(long newSecond, long newNanos, long newSource, long newPosition) {
        second = newSecond;
        nanos = newNanos;
        source = newSource;
        position = newPosition;
        return this;
    }
}
