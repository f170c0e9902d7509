package io.tapscope.highlevel.mining;

import static io.tapscope.highlevel.mining.MiningOperator.integer;
import static io.tapscope.highlevel.mining.MiningOperator.number;

import io.tapscope.highlevel.mining.MiningOperator.Option;
import io.tapscope.highlevel.mining.model.Braid;
import io.tapscope.highlevel.mining.model.GapFiller;
import io.tapscope.highlevel.mining.model.Lag;
import io.tapscope.highlevel.mining.model.Lists;
import io.tapscope.registry.memory.LimitException;
import java.util.ArrayList;
import java.util.List;

/** {@code braid}: reports with a row for each pair of keys that is correlated. */
final class BraidMiner implements Miner {
    private static final long serialVersionUID = 1L;
    private static final int MOST_KEYS = 100;

    private final int reportSteps;
    private final List<GapFiller> values = new ArrayList<>();

    /** For each key, its pairs with those before it. */
    private final List<List<Braid>> pairs = new ArrayList<>();

    private long bytes;

    private BraidMiner(int reportSteps) {
        this.reportSteps = reportSteps;
    }

    static MiningOperator operator() {
        return new MiningOperator(
                "braid",
                "2 KiB for each pair of recent keys and each doubling of the ticks, with at most " + MOST_KEYS
                        + " keys",
                List.of(new Option("every", 1, Integer.MAX_VALUE, 256)),
                List.of("leader", "follower"),
                List.of(integer("lag"), number("correlation")),
                settings -> new BraidMiner(settings[0]));
    }

    @Override
    public void addSeries() {
        if (values.size() == MOST_KEYS) {
            throw new LimitException("braid compares every pair of keys, and takes at most " + MOST_KEYS
                    + " keys at a time; choose some with WHERE, or make them coarser, as with prefix()");
        }
        List<Braid> withEarlier = new ArrayList<>();
        values.forEach(_ -> withEarlier.add(new Braid()));
        pairs.add(withEarlier);
        values.add(new GapFiller());
    }

    @Override
    public void removeSeries(boolean[] gone) {
        Lists.remove(values, gone);
        Lists.remove(pairs, gone);
        pairs.forEach(withEarlier -> Lists.remove(withEarlier, gone));
    }

    @Override
    public void learn(List<Series> series) {
        bytes = 0;
        for (int later = 0; later < series.size(); later++) {
            values.get(later).add(series.get(later).value());
            for (int earlier = 0; earlier < later; earlier++) {
                Braid pair = pairs.get(later).get(earlier);
                pair.add(values.get(earlier).value(), values.get(later).value());
                bytes += pair.bytes();
            }
        }
    }

    @Override
    public long reportSteps() {
        return reportSteps;
    }

    @Override
    public void report(List<Series> series, MinedRows rows) {
        for (int earlier = 0; earlier < series.size(); earlier++) {
            for (int later = earlier + 1; later < series.size(); later++) {
                Lag lag = pairs.get(later).get(earlier).lag();
                if (lag != null) {
                    rows.begin(series.get(lag.steps() < 0 ? later : earlier))
                            .key(series.get(lag.steps() < 0 ? earlier : later))
                            .wholeTicks(Math.abs(lag.steps()))
                            .number(lag.correlation());
                }
            }
        }
    }

    @Override
    public long bytes() {
        return bytes;
    }
}
