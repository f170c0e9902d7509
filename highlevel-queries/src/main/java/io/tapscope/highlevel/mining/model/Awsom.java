package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/**
 * A model of one series, by AWSOM (Papadimitriou, Brockwell and Faloutsos, 2003): least squares on wavelet
 * coefficients, in logarithmic space and constant time on average. A coefficient is known only well after the values
 * that it covers, so a short autoregression corrects the wavelets' {@link Outlook} by its latest errors.
 */
public final class Awsom implements Serializable {
    private static final long serialVersionUID = 1L;

    /** An outlook costs time for each octave, so it serves this many steps for each. */
    private static final int STEPS_PER_OCTAVE = 4;

    /** A value so many standard errors off is not taken at its word, unless the last one was as far off. */
    private static final double SUSPECT_SCORE = 4;

    /** An error below this share of a value is rounding. */
    private static final double PRECISION = 1e-12;

    private final Wavelets wavelets = new Wavelets();
    private final Autoregression residuals = new Autoregression();
    private final Spread errors = new Spread();
    private final Spread outlookErrors = new Spread();

    private Outlook outlook = new Outlook(wavelets);
    private int outlookSteps;
    private Periods periods = Periods.NONE;

    /** Values count from the first one, so that a large constant part costs no precision. */
    private double origin = Double.NaN;

    private double lowest;
    private double highest;
    private double seasonal;
    private double expected;
    private double standardError;
    private long missedSteps;
    private boolean wasSuspect;

    /** The first value must not be missing. */
    public void add(double value) {
        expected = origin + seasonal + residuals.predict();
        standardError = standardErrorAhead(1);
        origin = Double.isNaN(origin) ? value : origin;
        if (Double.isNaN(value)) {
            missedSteps++;
            residuals.pass(expected - origin - seasonal);
            transform(expected - origin);
        } else {
            learn(value);
            missedSteps = 0;
        }
    }

    /** What the last value was expected to be, before it was seen. */
    public double expected() {
        return expected;
    }

    /** Of {@link #expected}. */
    public double standardError() {
        return standardError;
    }

    public double period() {
        return periods.first();
    }

    public double secondPeriod() {
        return periods.second();
    }

    public Forecast forecast() {
        return new Forecast(this, new Outlook(wavelets), residuals.new Path(), seasonal, origin);
    }

    public long bytes() {
        return 2L * Autoregression.BYTES + (long) wavelets.octaves().size() * (Octave.BYTES + Outlook.BYTES_PER_OCTAVE);
    }

    /** The correction fades with each step, as in an autoregression of order 1, and the outlook's own error grows. */
    double standardErrorAhead(long steps) {
        double near = errors.meanSquare();
        long further = steps + missedSteps - 1;
        if (further == 0) {
            return Math.sqrt(near);
        }
        double far = Math.max(near, outlookErrors.meanSquare());
        return Math.sqrt(
                far - (far - near) * Math.pow(1 - near / far, (double) further) + outlook.addedVariance(further));
    }

    private void learn(double value) {
        double centred = value - origin;
        double residual = centred - seasonal;
        double error = Double.isNaN(expected) ? 0 : value - expected;
        double rounding = PRECISION * Math.max(Math.abs(value), highest - lowest);
        standardError = Math.max(standardError, rounding);
        double least = Math.max(rounding * rounding, Double.MIN_NORMAL);
        errors.add(error * error, least);
        outlookErrors.add(residual * residual, least);
        boolean isSuspect = Math.abs(error) > SUSPECT_SCORE * standardError;
        if (isSuspect && !wasSuspect) {
            residuals.pass(residual - error);
        } else {
            residuals.learn(residual);
        }
        if (isSuspect && wasSuspect) {
            // The series has moved, and the correction must follow at once.
            residuals.refit();
        }
        wasSuspect = isSuspect;
        // A spike may stretch the range only by half: one that recurs is soon learned whole, and a stray does no harm.
        double stretch = (highest - lowest) / 2;
        double kept = isSuspect && stretch > 0 ? Math.clamp(centred, lowest - stretch, highest + stretch) : centred;
        lowest = Math.min(lowest, kept);
        highest = Math.max(highest, kept);
        transform(kept);
    }

    private void transform(double centred) {
        if (wavelets.add(centred)) {
            periods = Periods.of(wavelets.octaves());
        }
        seasonal = outlook.next();
        if (++outlookSteps >= STEPS_PER_OCTAVE * wavelets.octaves().size()) {
            outlookSteps = 0;
            outlook = new Outlook(wavelets);
            double former = seasonal;
            seasonal = outlook.next();
            residuals.shift(former - seasonal);
        }
    }
}
