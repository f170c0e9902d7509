package io.tapscope.highlevel.mining.model;

/**
 * The Daubechies wavelet with six taps. Coefficient j covers the values from 2j to 2j + 5. The filters are scaled so
 * that a smooth coefficient is a mean, and each level keeps the unit and the variance of the series.
 */
final class Daubechies {
    static final int TAPS = 6;

    private static final double[] SMOOTH = smoothFilter();
    private static final double[] DETAIL = {SMOOTH[5], -SMOOTH[4], SMOOTH[3], -SMOOTH[2], SMOOTH[1], -SMOOTH[0]};

    private Daubechies() {}

    /** How many coefficients so many values give. */
    static long coefficientsOf(long values) {
        return Math.max(0, (values - TAPS + 2) >> 1);
    }

    static double smooth(Ring values) {
        return filter(SMOOTH, values);
    }

    static double detail(Ring values) {
        return filter(DETAIL, values);
    }

    /** The inverse, for the value at one place. It needs the coefficients up to half that place. */
    static double value(long place, Ring smooth, Ring details) {
        double sum = 0;
        for (int tap = (int) place & 1; tap < TAPS; tap += 2) {
            long coefficient = (place - tap) >> 1;
            sum += SMOOTH[tap] * smooth.get(coefficient) + DETAIL[tap] * details.get(coefficient);
        }
        return 2 * sum;
    }

    private static double filter(double[] taps, Ring values) {
        double sum = 0;
        for (int tap = 0; tap < TAPS; tap++) {
            sum += taps[tap] * values.get(values.count() - TAPS + tap);
        }
        return sum;
    }

    private static double[] smoothFilter() {
        double a = Math.sqrt(10);
        double b = Math.sqrt(5 + 2 * a);
        return new double[] {
            (1 + a + b) / 32,
            (5 + a + 3 * b) / 32,
            (10 - 2 * a + 2 * b) / 32,
            (10 - 2 * a - 2 * b) / 32,
            (5 + a - 3 * b) / 32,
            (1 + a - b) / 32
        };
    }
}
