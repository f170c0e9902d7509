package io.tapscope.highlevel.mining.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The incremental wavelet transform of a series. It gains an {@link Octave} whenever the series doubles in length. */
final class Wavelets implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final double MOST_UNEXPLAINED = 0.05;

    private final List<Octave> octaves = new ArrayList<>(List.of(new Octave(true)));
    private final double[] sample = new double[Octave.TERMS + 1];

    /** Says whether the cycles of an octave may have changed. */
    boolean add(double value) {
        boolean changed = false;
        double smooth = value;
        for (int height = 0; ; height++) {
            if (height == octaves.size()) {
                octaves.add(new Octave(false));
            }
            Octave octave = octaves.get(height);
            changed |= octave.add(smooth);
            if (Daubechies.coefficientsOf(octave.values.count()) == octave.details.count()) {
                return changed;
            }
            octave.learn(Daubechies.detail(octave.values), sample);
            smooth = Daubechies.smooth(octave.values);
        }
    }

    /** The level at which an outlook starts: that with the strongest tone, or else the first without a model. */
    int top() {
        int top = 0;
        while (octaves.get(top).hasModel()) {
            top++;
        }
        double strongest = 0;
        for (int height = 0; height < octaves.size(); height++) {
            if (octaves.get(height).toneVariance() > strongest && !isLearned(height)) {
                strongest = octaves.get(height).toneVariance();
                top = height;
            }
        }
        return top;
    }

    /**
     * Whether the models of the two levels whose details hold a tone explain it, and can go on with its whole shape.
     */
    private boolean isLearned(int height) {
        return height + 1 < octaves.size()
                && octaves.get(height + 1).hasModel()
                && octaves.get(height).model().errorVariance()
                                + octaves.get(height + 1).model().errorVariance()
                        < MOST_UNEXPLAINED * octaves.get(height).toneVariance();
    }

    /** From the finest to the coarsest. */
    List<Octave> octaves() {
        return octaves;
    }
}
