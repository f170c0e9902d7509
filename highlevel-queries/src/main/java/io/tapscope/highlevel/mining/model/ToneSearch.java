package io.tapscope.highlevel.mining.model;

import io.tapscope.highlevel.mining.model.Tones.Tone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits {@link Tones} one after another, each to what the earlier ones leave. */
final class ToneSearch {
    private static final int MOST_TONES = 3;

    /** Frequencies are tried in these parts of a cycle per value. */
    private static final int GRID = 8 * Ring.SIZE;

    private static final int NYQUIST = GRID / 2;

    /** The chance that noise passes for the first sinusoid, and for a further one, which does less harm. */
    private static final double FALSE_ALARMS = 2e-4;

    private static final double FALSE_OVERTONES = 0.01;

    /** Each round fits one tone anew to what the others leave. */
    private static final int ROUNDS = 2;

    private ToneSearch() {}

    /** There are none unless the values have a period of about four to eight, or the level has {@code known} cycles. */
    static Tones in(Ring values, List<Cycle> known) {
        double[] rest = new double[(int) Math.min(values.count(), Ring.SIZE)];
        long start = values.count() - rest.length;
        Arrays.setAll(rest, i -> values.get(start + i));
        double mean = centre(rest);
        List<Tone> tones = new ArrayList<>();
        while (tones.size() < MOST_TONES) {
            boolean isKnown = tones.size() < known.size();
            Tone tone = isKnown
                    ? fit(rest, start, GRID / known.get(tones.size()).period())
                    : tones.isEmpty()
                            ? strongest(rest, start, GRID / 8 - 2, GRID / 4 + 4)
                            : strongest(rest, start, GRID / Ring.SIZE, NYQUIST);
            if (!isKnown && !isSignificant(tone, rest, tones.size())) {
                break;
            }
            tones.add(tone);
            mean += subtract(rest, tone, 1);
        }
        for (int turn = 0; turn < ROUNDS * tones.size(); turn++) {
            int which = turn % tones.size();
            double frequency = frequencyOf(tones.get(which));
            mean += subtract(rest, tones.get(which), -1);
            tones.set(
                    which,
                    which < known.size()
                            ? fit(rest, start, frequency)
                            : refit(rest, start, frequency, which == 0 ? null : tones.getFirst()));
            mean += subtract(rest, tones.get(which), 1);
        }
        return new Tones(mean, tones, squares(rest) / rest.length);
    }

    /** A harmonic of the first tone is tied to it, or they would drift apart and lose their shape. */
    private static Tone refit(double[] values, long start, double frequency, @Nullable Tone first) {
        for (int multiple = 2; first != null && multiple <= MOST_TONES; multiple++) {
            double harmonic = Math.abs(Math.IEEEremainder(multiple * frequencyOf(first), GRID));
            if (Math.abs(harmonic - frequency) < GRID / (2.0 * values.length)) {
                return fit(values, start, harmonic);
            }
        }
        int near = Math.clamp(Math.round(frequency), 4, NYQUIST - 2);
        return strongest(values, start, near - 2, near + 2);
    }

    private static double frequencyOf(Tone tone) {
        return tone.angle() / (2 * Math.PI) * GRID;
    }

    /** Fisher's test for the highest ordinate of a periodogram. */
    private static boolean isSignificant(Tone tone, double[] values, int earlierTones) {
        double unexplained = 1 - tone.gain() / squares(values);
        double freedom = values.length / 2.0 - 1.5 * (earlierTones + 1);
        return values.length / 4.0 * Math.pow(Math.max(0, unexplained), freedom)
                < (earlierTones == 0 ? FALSE_ALARMS : FALSE_OVERTONES);
    }

    private static Tone strongest(double[] values, long start, int lowest, int highest) {
        double[] gains = new double[highest - lowest + 3];
        Arrays.setAll(gains, i -> fit(values, start, lowest - 1 + i).gain());
        int best = 1;
        for (int i = 2; i < gains.length - 1; i++) {
            best = gains[i] > gains[best] ? i : best;
        }
        return fit(values, start, lowest - 1 + best + Parabola.top(gains[best - 1], gains[best], gains[best + 1]));
    }

    /** By least squares, at one frequency. The gain is the sum of squares that it explains. */
    private static Tone fit(double[] values, long start, double frequency) {
        // Just below the highest frequency, a sine of any size hides between the samples.
        boolean alternates = frequency > NYQUIST - 0.5;
        double angle = alternates ? Math.PI : 2 * Math.PI * frequency / GRID;
        double turnCos = Math.cos(angle);
        double turnSin = Math.sin(angle);
        double cos = 1;
        double sin = 0;
        double withCos = 0;
        double withSin = 0;
        double cosSquares = 0;
        double cross = 0;
        for (double value : values) {
            withCos += value * cos;
            withSin += value * sin;
            cosSquares += cos * cos;
            cross += cos * sin;
            double turned = cos * turnCos - sin * turnSin;
            sin = sin * turnCos + cos * turnSin;
            cos = turned;
        }
        double sinSquares = alternates ? 1 : values.length - cosSquares;
        double determinant = cosSquares * sinSquares - cross * cross;
        double cosine = (withCos * sinSquares - withSin * cross) / determinant;
        double sine = (withSin * cosSquares - withCos * cross) / determinant;
        return new Tone(start, angle, cosine, sine, cosine * withCos + sine * withSin);
    }

    /** Returns the mean that this leaves, which it takes out too. */
    private static double subtract(double[] values, Tone tone, int times) {
        Arrays.setAll(values, i -> values[i] - times * tone.at(tone.start() + i));
        return centre(values);
    }

    private static double squares(double[] values) {
        return Arrays.stream(values).map(x -> x * x).sum();
    }

    private static double centre(double[] values) {
        double mean = Arrays.stream(values).average().orElse(0);
        Arrays.setAll(values, i -> values[i] - mean);
        return mean;
    }
}
