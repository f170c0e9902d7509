package io.tapscope.highlevel.sampling;

import java.util.Arrays;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;

/**
 * The groups of one supergroup in one window, and the state of its stateful functions, which generated code calls.
 *
 * <p>Subset-sum sampling follows Duffield, Lund and Thorup, "Learn more, sample less", 2005. A size of at least the
 * threshold is kept. Smaller ones add up, and one is kept each time that they reach it, standing for that much. The sum
 * of the sample is then within one threshold of the true sum.
 */
public final class Supergroup {
    final IntArrayList groups = new IntArrayList();

    /** The sizes in the sample. */
    private final LongArrayList sizes = new LongArrayList();

    private long rows;
    private long bucket = 1;
    private long wanted = Long.MAX_VALUE;
    private long threshold = 1;
    private long formerThreshold = 1;
    private long unsampled;
    private long thinnedOut;
    private boolean thinning;

    public long groupCount() {
        return groups.size();
    }

    /** True for every {@code width}th call, which ends a bucket of lossy counting. */
    public boolean localCount(long width) {
        boolean ends = ++rows >= width;
        rows = ends ? 0 : rows;
        bucket += ends ? 1 : 0;
        return ends;
    }

    public long currentBucket() {
        return bucket;
    }

    public boolean sample(long size, long samples) {
        wanted = Math.max(1, samples);
        unsampled += size < threshold ? Math.max(0, size) : 0;
        boolean kept = size >= threshold || unsampled >= threshold;
        unsampled -= kept && size < threshold ? threshold : 0;
        return keep(size, kept);
    }

    public boolean needsCleaning() {
        return groups.size() / 2 >= wanted;
    }

    /** Whether a sampled size stays. The first call of a pass raises the threshold. */
    public boolean survives(long size) {
        if (!thinning) {
            raiseThreshold();
        }
        long weight = Math.max(size, formerThreshold);
        thinnedOut += weight < threshold ? weight : 0;
        boolean kept = weight >= threshold || thinnedOut >= threshold;
        thinnedOut -= kept && weight < threshold ? threshold : 0;
        return keep(size, kept);
    }

    public long threshold() {
        return threshold;
    }

    /** Ends a pass over the groups. */
    void endCleaning() {
        unsampled += thinnedOut;
        thinnedOut = 0;
        thinning = false;
    }

    private boolean keep(long size, boolean kept) {
        if (kept) {
            sizes.addLong(size);
        }
        return kept;
    }

    /** To the lowest that leaves no more than the wanted number. */
    private void raiseThreshold() {
        long[] sorted = sizes.toLongArray();
        Arrays.sort(sorted);
        formerThreshold = threshold;
        thinning = true;
        sizes.clear();
        double total = unsampled;
        for (long size : sorted) {
            total += Math.max(size, formerThreshold);
        }
        for (int large = 0; sorted.length > wanted && large < wanted; large++) {
            threshold = Math.max(formerThreshold, (long) Math.ceil(total / (wanted - large)));
            long largest = Math.max(sorted[sorted.length - 1 - large], formerThreshold);
            if (largest < threshold) {
                break;
            }
            total -= largest;
        }
        // What waited for the old threshold joins the pass, or the final sample would miss it.
        thinnedOut = unsampled;
        unsampled = 0;
    }
}
