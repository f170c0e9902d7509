package io.tapscope.highlevel.mining.model;

import java.io.Serializable;
import java.util.List;

/**
 * A mean and a few sinusoids that fit the latest smooth coefficients of a level. A handful of cycles is enough for
 * them, while a regression on details needs dozens.
 */
record Tones(double mean, List<Tone> tones, double errorVariance) implements Serializable {
    static final Tones NONE = new Tones(0, List.of(), 0);
    static final int LEAST_VALUES = 14;

    /**
     * One sinusoid.
     *
     * @param angle in radians per value, from the place {@code start}
     * @param gain the sum of squares that it explained
     */
    record Tone(long start, double angle, double cosine, double sine, double gain) implements Serializable {
        double at(long place) {
            double phase = angle * (double) (place - start);
            return cosine * Math.cos(phase) + sine * Math.sin(phase);
        }

        Cycle cycle() {
            return new Cycle(2 * Math.PI / angle, (cosine * cosine + sine * sine) / 2);
        }
    }

    double at(long place) {
        double sum = mean;
        for (Tone tone : tones) {
            sum += tone.at(place);
        }
        return sum;
    }

    /** Of the first tone, or 0. */
    double variance() {
        return tones.isEmpty() ? 0 : tones.getFirst().cycle().variance();
    }
}
