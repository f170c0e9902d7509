package io.tapscope.highlevel.mining.model;

/** Places a peak between evenly spaced samples of a smooth curve. */
final class Parabola {
    private Parabola() {}

    /** How far behind the middle one of three samples the top lies; 0 unless that one is the highest. */
    static double top(double before, double middle, double after) {
        double bend = 2 * middle - before - after;
        return middle >= before && middle >= after && bend > 0 ? (after - before) / bend / 2 : 0;
    }
}
