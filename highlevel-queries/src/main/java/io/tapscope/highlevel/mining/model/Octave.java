package io.tapscope.highlevel.mining.model;

import java.io.Serializable;
import java.util.List;

/**
 * One level of the wavelet transform, with a model that predicts a detail from those before it. The paper's order (6,
 * 4, 2) also reads two coarser levels, but in a long forecast their errors then grow on the way down.
 */
final class Octave implements Serializable {
    static final int TERMS = 12;
    static final int BYTES = 2500;

    private static final long serialVersionUID = 1L;
    private static final int MEMORY_DETAILS = 1024;
    private static final int LEAST_SAMPLES = 16;

    /** With fewer values, the coarser levels may be too short to learn a cycle of this one. */
    private static final int YOUNG_VALUES = 384;

    final Ring values = new Ring();
    final Ring details = new Ring();

    private final LeastSquares sums = new LeastSquares(TERMS, MEMORY_DETAILS);
    private final Schedule fitSchedule = new Schedule(MEMORY_DETAILS / 4);
    private final Schedule toneSchedule = new Schedule(YOUNG_VALUES);
    private final Spectrum spectrum;
    private LeastSquares.Fit model = LeastSquares.Fit.NONE;
    private Tones tones = Tones.NONE;

    Octave(boolean isFinest) {
        spectrum = new Spectrum(isFinest);
    }

    /** Says whether its cycles may have changed. */
    boolean add(double value) {
        values.add(value);
        boolean searched = spectrum.add(value);
        boolean isYoung = values.count() >= Tones.LEAST_VALUES && values.count() < YOUNG_VALUES;
        boolean retunes = isYoung && toneSchedule.isDue();
        tones = retunes ? ToneSearch.in(values, spectrum.cycles()) : isYoung ? tones : Tones.NONE;
        return searched || retunes;
    }

    /** The {@code sample} is scratch space for the terms and the target. */
    void learn(double detail, double[] sample) {
        if (details.count() >= TERMS) {
            details.latest(sample, TERMS);
            sample[TERMS] = detail;
            sums.add(sample);
            if (fitSchedule.isDue()) {
                model = sums.fit();
            }
        }
        details.add(detail);
    }

    boolean hasModel() {
        return details.count() >= TERMS + LEAST_SAMPLES;
    }

    LeastSquares.Fit model() {
        return model;
    }

    /** How its values go on if nothing coarser is known. */
    Tones tones() {
        return tones.tones().isEmpty() ? new Tones(values.mean(), List.of(), 0) : tones;
    }

    /** Of its first tone, or 0. */
    double toneVariance() {
        return tones.variance();
    }

    List<Cycle> cycles() {
        return spectrum.cycles().isEmpty() && !tones.tones().isEmpty()
                ? List.of(tones.tones().getFirst().cycle())
                : spectrum.cycles();
    }
}
