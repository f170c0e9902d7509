package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shannon's entropy from layered samples, after Indyk and Woodruff (2005). By its hash, a value goes to the first level
 * with chance 1/2, to the next with 1/4, and so on, so light values stand out in the deep levels. A value that stands
 * out in its level counts for all like it that did not in theirs.
 */
final class Entropy implements Accumulator {
    /** The saved levels must fit in a row. */
    private static final int LEVELS = 18;

    /** A value starts to stand out at so many times its level's error, and does so fully at so many. */
    private static final double FAINT = 2;

    private static final double CLEAR = 8;

    private final Type valueType;
    private final boolean weighted;
    private final List<HeavyHashes> levels = new ArrayList<>();

    Entropy(Type type, boolean weighted) {
        valueType = type;
        this.weighted = weighted;
    }

    @Override
    public void add(RowView arguments) {
        long hash = Fingerprints.of(arguments, valueType);
        level(Math.min(Long.numberOfLeadingZeros(hash), LEVELS - 1)).count(hash, Arguments.weight(arguments, weighted));
    }

    @Override
    public void merge(byte[] saved) {
        List<byte[]> parts = Parts.split(saved);
        for (int i = 0; i < parts.size(); i++) {
            level(i).merge(parts.get(i));
        }
    }

    @Override
    public byte[] save() {
        return Parts.join(levels.stream().map(HeavyHashes::save).toList());
    }

    @Override
    public long bytes() {
        long bytes = 0;
        for (int i = 0; i < levels.size(); i++) {
            bytes += levels.get(i).bytes();
        }
        return bytes;
    }

    @Override
    public @Nullable Object result(List<Object> arguments) {
        double total = levels.stream().mapToDouble(HeavyHashes::total).sum();
        double certainShare = 0;
        double certainBits = 0;
        double sampledShare = 0;
        double sampledBits = 0;
        for (int level = 0; level < levels.size(); level++) {
            double unseen = error(level) / 2.0;
            // Sorted, so that the sum rounds alike however the values came.
            double[] weights = levels.get(level)
                    .counts()
                    .mapToDouble(count -> count + unseen)
                    .sorted()
                    .toArray();
            for (double weight : weights) {
                double clarity = clarity(weight, level);
                double chance = meanClarity(weight);
                double share = weight / total;
                double bits = share * Math.log(1 / share) / Math.log(2);
                if (chance == 1) {
                    certainShare += share;
                    certainBits += bits;
                } else if (clarity > 0) {
                    sampledShare += share * clarity / chance;
                    sampledBits += bits * clarity / chance;
                }
            }
        }
        // The share of the other values is known, so the sample need give only their mean.
        return total == 0
                ? null
                : certainBits + (sampledShare == 0 ? 0 : (1 - certainShare) * sampledBits / sampledShare);
    }

    /** From 0 to 1 gradually, since the total itself is uncertain. */
    private double clarity(double weight, int level) {
        return error(level) == 0 ? 1 : Math.clamp((weight / error(level) - FAINT) / (CLEAR - FAINT), 0, 1);
    }

    private double meanClarity(double weight) {
        double chance = 0;
        for (int level = 0; level < LEVELS; level++) {
            chance += Math.scalb(clarity(weight, level), -Math.min(level + 1, LEVELS - 1));
        }
        return chance;
    }

    private long error(int level) {
        return level < levels.size() ? levels.get(level).error() : 0;
    }

    private HeavyHashes level(int level) {
        while (levels.size() <= level) {
            levels.add(new HeavyHashes());
        }
        return levels.get(level);
    }
}
