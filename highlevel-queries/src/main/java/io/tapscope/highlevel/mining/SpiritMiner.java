package io.tapscope.highlevel.mining;

import static io.tapscope.highlevel.mining.MiningOperator.integer;
import static io.tapscope.highlevel.mining.MiningOperator.number;

import io.tapscope.highlevel.mining.MiningOperator.Option;
import io.tapscope.highlevel.mining.model.Spirit;
import java.util.List;

/** {@code spirit}: a row for each key at each tick. */
final class SpiritMiner implements Miner {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN_VARIABLES = 4;

    private final Spirit spirit;

    private SpiritMiner(int horizon, int mostHidden) {
        spirit = new Spirit(horizon, mostHidden);
    }

    static MiningOperator operator() {
        return new MiningOperator(
                "spirit",
                "under 1 KiB for each recent key",
                List.of(new Option("horizon", 1, 1000, 1), new Option("most_hidden", 1, 64, 16)),
                List.of("key"),
                List.of(
                        number("value"),
                        number("filled"),
                        number("reconstruction"),
                        number("forecast"),
                        number("score"),
                        number("blame"),
                        integer("hidden"),
                        number("hidden1"),
                        number("hidden2"),
                        number("hidden3"),
                        number("hidden4")),
                settings -> new SpiritMiner(settings[0], settings[1]));
    }

    @Override
    public void addSeries() {
        spirit.addSeries();
    }

    @Override
    public void removeSeries(boolean[] gone) {
        spirit.removeSeries(gone);
    }

    @Override
    public void learn(List<Series> series) {
        for (int i = 0; i < series.size(); i++) {
            spirit.set(i, series.get(i).value());
        }
        spirit.step();
    }

    @Override
    public void describe(List<Series> series, MinedRows rows) {
        for (int i = 0; i < series.size(); i++) {
            rows.begin(series.get(i))
                    .number(series.get(i).value())
                    .number(spirit.filled(i))
                    .number(spirit.reconstruction(i))
                    .number(spirit.forecast(i))
                    .number(spirit.score())
                    .number(spirit.blame(i))
                    .integer(spirit.hiddenCount());
            for (int variable = 0; variable < SHOWN_VARIABLES; variable++) {
                rows.number(spirit.hidden(variable));
            }
        }
    }

    @Override
    public long bytes() {
        return spirit.bytes();
    }
}
