package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/** Says when to fit anew: after every sample while they are few, and then whenever they have grown by a sixteenth. */
final class Schedule implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int GROWTH = 16;

    private final int longestWait;
    private long samples;
    private long due;

    Schedule(int longestWait) {
        this.longestWait = longestWait;
    }

    /** Counts a sample. */
    boolean isDue() {
        if (samples++ < due) {
            return false;
        }
        due = samples + Math.min(samples / GROWTH, longestWait);
        return true;
    }
}
