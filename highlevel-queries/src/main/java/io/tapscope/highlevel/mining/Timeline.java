package io.tapscope.highlevel.mining;

import io.tapscope.highlevel.mining.model.Lists;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns ticks with gaps, and keys that come and go, into the equal steps of a {@link Miner}. */
final class Timeline implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int BYTES_PER_KEY = 200;

    private final Miner miner;
    private final Cadence cadence = new Cadence();
    private final Map<Key, Series> byKey = new HashMap<>();

    /** In the order in which their keys first came. */
    private final List<Series> series = new ArrayList<>();

    private long keyBytes;
    private long tick;
    private long unreportedSteps;

    Timeline(Miner miner) {
        this.miner = miner;
    }

    /** The open tick, or else the last. */
    long tick() {
        return tick;
    }

    /** Opens a tick that lies so far after the last, or at its next step if the distance is 0. */
    void open(long next, double distance, MinedRows rows) {
        long missedSteps = distance == 0 ? 0 : cadence.stepsIn(distance) - 1;
        if (missedSteps > 0) {
            // The keys that do not outlast the gap have their last word first.
            if (series.stream().anyMatch(each -> each.isGoneAfter(missedSteps))) {
                report(rows);
            }
            forgetGoneAfter(missedSteps);
            for (long step = 0; step < missedSteps && !series.isEmpty(); step++) {
                learn();
                series.forEach(Series::endStep);
            }
        }
        tick = next;
    }

    /** Says whether the key, which is not kept, is a new one. */
    boolean add(Key key, double value) {
        Series known = byKey.get(key);
        if (known != null) {
            known.add(value);
            return false;
        }
        miner.addSeries();
        Series first = new Series(key.copy());
        first.add(value);
        byKey.put(first.key(), first);
        series.add(first);
        keyBytes += BYTES_PER_KEY + key.textLength();
        return true;
    }

    void close(MinedRows rows) {
        learn();
        miner.describe(series, rows.at(tick, cadence.ticksPerStep()));
        boolean losesKeys = false;
        for (int i = 0; i < series.size(); i++) {
            series.get(i).endStep();
            losesKeys |= series.get(i).isGoneAfter(0);
        }
        if (unreportedSteps >= miner.reportSteps()) {
            report(rows);
        }
        if (losesKeys) {
            forgetGoneAfter(0);
        }
    }

    /** Whether the last tick gives more rows if it turns out to be the last of all. */
    boolean owesReport() {
        return unreportedSteps > 0 && miner.reportSteps() > 0;
    }

    void report(MinedRows rows) {
        if (owesReport()) {
            miner.report(series, rows.at(tick, cadence.ticksPerStep()));
        }
        unreportedSteps = 0;
    }

    long bytes() {
        return keyBytes + miner.bytes();
    }

    private void learn() {
        miner.learn(series);
        unreportedSteps++;
    }

    private void forgetGoneAfter(long steps) {
        boolean[] gone = new boolean[series.size()];
        for (int i = 0; i < gone.length; i++) {
            Series each = series.get(i);
            gone[i] = each.isGoneAfter(steps);
            if (gone[i]) {
                byKey.remove(each.key());
                keyBytes -= BYTES_PER_KEY + each.key().textLength();
            }
        }
        Lists.remove(series, gone);
        miner.removeSeries(gone);
    }
}
