package io.tapscope.highlevel.mining;

import static io.tapscope.highlevel.mining.MiningOperator.integer;
import static io.tapscope.highlevel.mining.MiningOperator.number;

import io.tapscope.highlevel.mining.MiningOperator.Option;
import io.tapscope.highlevel.mining.model.Awsom;
import io.tapscope.highlevel.mining.model.Forecast;
import io.tapscope.highlevel.mining.model.Lists;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;

/** {@code awsom}: a row for each key at each tick, and reports with a row for each step up to the horizon. */
final class AwsomMiner implements Miner {
    private static final long serialVersionUID = 1L;

    /** A band reaches so many standard errors to each side. */
    private static final double BAND = 3;

    private final int horizon;
    private final List<Awsom> models = new ArrayList<>();

    private AwsomMiner(int horizon) {
        this.horizon = horizon;
    }

    static MiningOperator operator() {
        return new MiningOperator(
                "awsom",
                "3 KiB for each recent key and each doubling of its ticks",
                List.of(new Option("horizon", 0, 1_000_000, 0)),
                List.of("key"),
                List.of(
                        integer("ahead"),
                        number("value"),
                        number("forecast"),
                        number("low"),
                        number("high"),
                        number("score"),
                        new Column("outlier", Type.BOOL, false, 1, Ordering.NONE),
                        number("period"),
                        number("second_period")),
                settings -> new AwsomMiner(settings[0]));
    }

    @Override
    public void addSeries() {
        models.add(new Awsom());
    }

    @Override
    public void removeSeries(boolean[] gone) {
        Lists.remove(models, gone);
    }

    @Override
    public void learn(List<Series> series) {
        for (int i = 0; i < series.size(); i++) {
            models.get(i).add(series.get(i).value());
        }
    }

    @Override
    public void describe(List<Series> series, MinedRows rows) {
        for (int i = 0; i < series.size(); i++) {
            Awsom model = models.get(i);
            rows.begin(series.get(i)).integer(0);
            finishRow(rows, series.get(i).value(), model.expected(), model.standardError(), model);
        }
    }

    @Override
    public long reportSteps() {
        return horizon;
    }

    @Override
    public void report(List<Series> series, MinedRows rows) {
        for (int i = 0; i < series.size(); i++) {
            Forecast forecast = models.get(i).forecast();
            for (int step = 1; step <= horizon; step++) {
                double expected = forecast.next();
                rows.begin(series.get(i)).wholeTicks(step);
                finishRow(rows, Double.NaN, expected, forecast.standardError(), models.get(i));
            }
        }
    }

    @Override
    public long bytes() {
        long bytes = 0;
        for (int i = 0; i < models.size(); i++) {
            bytes += models.get(i).bytes();
        }
        return bytes;
    }

    private static void finishRow(MinedRows rows, double value, double expected, double error, Awsom model) {
        double score = (value - expected) / error;
        rows.number(value)
                .number(expected)
                .number(expected - BAND * error)
                .number(expected + BAND * error)
                .number(score)
                .integer(Math.abs(score) > BAND ? 1 : 0)
                .ticks(model.period())
                .ticks(model.secondPeriod());
    }
}
