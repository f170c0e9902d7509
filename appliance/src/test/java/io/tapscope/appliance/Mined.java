package io.tapscope.appliance;

import io.tapscope.traffic.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The CSV that a query printed, by column. */
record Mined(List<String> lines) {
    static Mined of(Invocation run) {
        return new Mined(run.rows().lines().toList());
    }

    /** Runs a query over the feed {@code Readings}, which has a sensor for each series. */
    static Mined of(Path directory, String gsql, double[]... series) throws IOException {
        return of(run(directory, gsql, series));
    }

    static Invocation run(Path directory, String gsql, double[]... series) throws IOException {
        Path schema = Files.writeString(directory.resolve("readings.schema"), Signals.SCHEMA);
        Path feed = Signals.writeFeed(Files.createTempFile(directory, "readings", ".csv"), series);
        return Invocation.of("run", "--schema", schema, "-r", feed, "-e", gsql);
    }

    static Path publicSeries(String file) {
        return Prerequisites.shared("series").resolve(file);
    }

    static double[] sunspots() throws IOException {
        return Signals.lastColumn(publicSeries("sunspots_monthly_1749_2008.csv"));
    }

    List<String> rows() {
        return lines.subList(1, lines.size());
    }

    /** NULL is NaN. */
    double[] numbers(String column) {
        return cells(column)
                .mapToDouble(cell -> cell.isEmpty() ? Double.NaN : Double.parseDouble(cell))
                .toArray();
    }

    double last(String column) {
        return numbers(column)[rows().size() - 1];
    }

    Stream<String> cells(String column) {
        int place = List.of(lines.getFirst().split(",")).indexOf(column);
        return rows().stream().map(row -> row.split(",", -1)[place]);
    }
}
