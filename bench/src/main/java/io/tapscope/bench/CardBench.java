package io.tapscope.bench;

import static java.util.Objects.requireNonNull;

import io.tapscope.offload.option.CardProfile;
import io.tapscope.offload.option.CardReport;
import io.tapscope.offload.option.Offload;
import io.tapscope.rts.Row;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.Summary;
import io.tapscope.rts.Tapscope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tabulates what the simulated card sustains and spares the host. It counts cycles, so the machine does not matter. */
final class CardBench {
    private static final String PER_PROTOCOL =
            "SELECT tb, protocol, count(*) AS packets, sum(len) AS bytes FROM IP GROUP BY time/60 AS tb, protocol";

    private final Path trace;

    CardBench(Path trace) {
        this.trace = trace;
    }

    void run() throws IOException {
        System.out.printf(
                "%nThe simulated card; all rows agree with the host's%n%-38s %7s %7s %10s %9s %9s %10s%n",
                "query", "memory", "groups", "packets/s", "to host", "bytes", "evictions");
        line("selection only: SYNs", "SELECT time, srcIP, destIP FROM TCP WHERE SYN AND NOT ACK", "1m");
        line("selection and aggregation: count SYNs", Question.SYNS.gsql(), "1m");
        line("per minute and protocol", PER_PROTOCOL, "1m");
        for (String memory : List.of("256k", "1m", "4m", "16m", "64m")) {
            line(Question.SOURCES.title(), Question.SOURCES.gsql(), memory);
        }
    }

    private void line(String title, String gsql, String memory) throws IOException {
        long[] hashes = new long[2];
        replay(
                Source.files(List.of(trace)),
                gsql,
                row -> hashes[0] = 31 * hashes[0] + row.values().hashCode());
        Summary summary = replay(
                Source.files(List.of(trace)).withOffload(Offload.SIM).withCard(CardProfile.parse("memory=" + memory)),
                gsql,
                row -> hashes[1] = 31 * hashes[1] + row.values().hashCode());
        BenchException.requireEqual("the hash of the card's rows for " + title, hashes[0], hashes[1]);
        CardReport card = requireNonNull(summary.offload().card());
        Matcher groups =
                Pattern.compile("(\\d+) groups").matcher(summary.offload().placement());
        System.out.printf(
                "%-38s %7s %7s %,10.0f %8.3f%% %7.0fx less %,10d%n",
                title,
                memory,
                groups.find() ? groups.group(1) : "",
                card.sustainableRate(),
                100.0 * (double) summary.packetsToHost() / (double) summary.packets(),
                (double) card.bytesIn() / (double) card.bytesToHost(),
                summary.totals().evictions);
    }

    private static Summary replay(Source source, String gsql, Consumer<Row> rows) throws IOException {
        try (Tapscope tapscope = Tapscope.open(source, Settings.defaults())) {
            tapscope.add(gsql).subscribe(rows);
            return tapscope.run();
        }
    }
}
