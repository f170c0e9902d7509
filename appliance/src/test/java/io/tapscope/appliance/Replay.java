package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.rts.Query;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.Summary;
import io.tapscope.rts.Tapscope;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** What a query gave over captures, through the Java API. NULL is the empty string. */
record Replay(List<List<String>> rows, Summary summary) {
    static Replay of(String gsql, Path... captures) throws IOException {
        return of(Settings.defaults(), gsql, captures);
    }

    static Replay of(Settings settings, String gsql, Path... captures) throws IOException {
        return of(settings, gsql, Source.files(List.of(captures)));
    }

    /** A pipe has heartbeats from its first packet on, where a file has none until a race with its framing is over. */
    static Replay piped(String gsql, Path capture) throws IOException {
        try (InputStream pipe = Files.newInputStream(capture)) {
            return of(Settings.defaults().withSlack(Duration.ofSeconds(10)), gsql, Source.stream("pipe", pipe));
        }
    }

    private static Replay of(Settings settings, String gsql, Source source) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        try (Tapscope tapscope = Tapscope.open(source, settings)) {
            Query query = tapscope.add(gsql);
            query.subscribe(row -> rows.add(IntStream.range(0, query.schema().size())
                    .mapToObj(i -> Objects.toString(row.get(i), ""))
                    .toList()));
            Summary summary = tapscope.run();
            assertThat(summary.failures()).isEmpty();
            return new Replay(rows, summary);
        }
    }

    /** Writes IP packets as Ethernet frames, so many nanoseconds apart. */
    static Path capture(Path file, long apartNanos, Iterable<Frame> packets) throws IOException {
        long nanos = Trace.START_SECONDS * 1_000_000_000;
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (Frame packet : packets) {
                out.write(nanos, packet.ethernet());
                nanos += apartNanos;
            }
        }
        return file;
    }

    List<String> lines() {
        return rows.stream().map(row -> String.join(",", row)).toList();
    }
}
