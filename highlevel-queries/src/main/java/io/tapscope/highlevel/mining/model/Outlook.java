package io.tapscope.highlevel.mining.model;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * The future of a series as its {@link Wavelets} had it at one time. The smooth values of a top level go on as their
 * {@link Tones}. Below it, each detail is predicted when the inverse transform first needs it, so any horizon takes
 * logarithmic space.
 */
final class Outlook implements Serializable {
    static final int BYTES_PER_OCTAVE = 640;

    private static final long serialVersionUID = 1L;

    /** About how many coefficients it takes for a level's error to grow by that of one prediction. */
    private static final double COEFFICIENTS_PER_ERROR = 8;

    /** A fit need not be stable, so each detail earns this multiple of its level's variance, and no more is spent. */
    private static final double ENERGY_PER_DETAIL = 1.2;

    /** A level may save up for so many details, as between two pulses. */
    private static final double MOST_SAVED_DETAILS = 128;

    private final int top;
    private final Tones tones;
    private final Ring[] values;
    private final Ring[] details;
    private final LeastSquares.Fit[] models;
    private final double[] savedEnergy;
    private final double[] terms = new double[Octave.TERMS];

    Outlook(Wavelets wavelets) {
        List<Octave> octaves = wavelets.octaves();
        top = wavelets.top();
        tones = octaves.get(top).tones();
        values = new Ring[top + 1];
        details = new Ring[top];
        models = new LeastSquares.Fit[top];
        savedEnergy = new double[top];
        Arrays.setAll(values, height -> octaves.get(height).values.copy());
        Arrays.setAll(details, height -> octaves.get(height).details.copy());
        Arrays.setAll(models, height -> octaves.get(height).model());
        Arrays.setAll(savedEnergy, height -> MOST_SAVED_DETAILS * models[height].variance());
    }

    double next() {
        return extend(0);
    }

    /** How much the squared error grows from the next step to one so far ahead. */
    double addedVariance(long steps) {
        double growth = steps / COEFFICIENTS_PER_ERROR;
        // A tone that has drifted out of phase is off by twice its variance.
        double sum = Math.min(tones.errorVariance() * Math.scalb(growth, -top), 2 * tones.variance());
        for (int height = 0; height < top; height++) {
            double error = models[height].errorVariance();
            sum += Math.min(error * Math.scalb(growth, -height - 1), Math.max(0, models[height].variance() - error));
        }
        return sum;
    }

    private double extend(int height) {
        long place = values[height].count();
        double value;
        if (height == top) {
            value = tones.at(place);
        } else {
            while (details[height].count() <= place / 2) {
                predictDetail(height);
            }
            while (values[height + 1].count() <= place / 2) {
                extend(height + 1);
            }
            value = Daubechies.value(place, values[height + 1], details[height]);
        }
        values[height].add(value);
        return value;
    }

    private void predictDetail(int height) {
        details[height].latest(terms, Octave.TERMS);
        double detail = models[height].predict(terms);
        double variance = models[height].variance();
        double energy = Math.min(savedEnergy[height] + ENERGY_PER_DETAIL * variance, MOST_SAVED_DETAILS * variance);
        savedEnergy[height] = Math.max(0, energy - detail * detail);
        details[height].add(detail * detail <= energy ? detail : Math.copySign(Math.sqrt(energy), detail));
    }
}
