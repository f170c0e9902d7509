package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/** The latest values of a sequence, by their places in the whole of it. Those before its start are 0. */
final class Ring implements Serializable {
    static final int SIZE = 32;

    private static final long serialVersionUID = 1L;

    private final double[] values = new double[SIZE];
    private long count;

    void add(double value) {
        values[(int) count++ & (SIZE - 1)] = value;
    }

    double get(long place) {
        assert place < count && (place < 0 || place >= count - SIZE) : place + " of " + count;
        return place < 0 ? 0 : values[(int) place & (SIZE - 1)];
    }

    /** Writes so many values, the newest first. */
    void latest(double[] into, int length) {
        for (int back = 0; back < length; back++) {
            into[back] = get(count - 1 - back);
        }
    }

    long count() {
        return count;
    }

    /** Of the values that it still has. */
    double mean() {
        double sum = 0;
        for (double value : values) {
            sum += value;
        }
        return sum / Math.clamp(count, 1, SIZE);
    }

    Ring copy() {
        Ring copy = new Ring();
        System.arraycopy(values, 0, copy.values, 0, SIZE);
        copy.count = count;
        return copy;
    }
}
