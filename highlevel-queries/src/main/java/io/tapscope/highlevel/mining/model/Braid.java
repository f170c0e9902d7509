package io.tapscope.highlevel.mining.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lag between two series, by BRAID (Sakurai, Papadimitriou and Faloutsos, 2005). Level h correlates the means of
 * blocks of 2^h steps at a few dozen lags, so the probes grow geometrically, space is logarithmic, and a step takes
 * constant time on average. Lags below 2b = 32 are exact.
 */
public final class Braid implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<Correlogram> levels = new ArrayList<>();

    /** Values count from the first ones, so that a large constant part costs the sums no precision. */
    private double firstOrigin;

    private double secondOrigin;

    public void add(double first, double second) {
        if (levels.isEmpty()) {
            firstOrigin = first;
            secondOrigin = second;
        }
        double x = first - firstOrigin;
        double y = second - secondOrigin;
        for (int height = 0; ; height++) {
            if (height == levels.size()) {
                levels.add(new Correlogram());
            }
            Correlogram level = levels.get(height);
            level.add(x, y);
            if (level.count() % 2 == 1) {
                return;
            }
            x = level.meanOfLastTwoFirst();
            y = level.meanOfLastTwoSecond();
        }
    }

    /** Null if they are not correlated at any lag up to half their length. */
    public @Nullable Lag lag() {
        return LagSearch.in(levels);
    }

    public long bytes() {
        return 100 + (long) levels.size() * Correlogram.BYTES;
    }
}
