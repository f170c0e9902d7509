package io.tapscope.bench;

import io.tapscope.codegen.parse.Script;
import io.tapscope.rts.Query;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.Tapscope;
import io.tapscope.traffic.Signals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Runs queries in this JVM over a feed of {@link Signals}. */
record FeedRuns(Path feed) {
    static FeedRuns of(Path work, double[]... series) throws IOException {
        return new FeedRuns(Signals.writeFeed(work.resolve("readings.csv"), series));
    }

    /** The columns of the result, which must all be numbers. NULL is NaN. */
    double[][] columns(String gsql) throws IOException {
        Source source = Source.files(List.of(feed)).withSchema(new Script(Signals.SCHEMA, "schema", "schema"));
        List<double[]> rows = new ArrayList<>();
        try (Tapscope tapscope = Tapscope.open(source, Settings.defaults())) {
            Query query = tapscope.add(gsql);
            int width = query.schema().size();
            query.subscribe(row -> rows.add(IntStream.range(0, width)
                    .mapToDouble(i -> row.get(i) instanceof Number number ? number.doubleValue() : Double.NaN)
                    .toArray()));
            BenchException.requireEqual("failures", List.of(), tapscope.run().failures());
            return IntStream.range(0, width)
                    .mapToObj(i -> rows.stream().mapToDouble(row -> row[i]).toArray())
                    .toArray(double[][]::new);
        }
    }
}
