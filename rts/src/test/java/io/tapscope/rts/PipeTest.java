package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.codegen.parse.Script;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PipeTest {
    private static final String PER_TEN_SECONDS = "SELECT tb * 10, count(*) FROM IP GROUP BY time/10 AS tb";

    private final List<List<Object>> rows = new ArrayList<>();

    @Test
    void disorderWithinTheSlackIsExact() throws IOException {
        Summary summary = run(PER_TEN_SECONDS, 9.0, 10.2, 10.8, 9.9, 11);
        assertThat(rows.toString()).isEqualTo("[[0, 2], [10, 3]]");
        assertThat(summary.missesPackets()).isFalse();
    }

    @Test
    void onlyAPacketWhoseWindowHasClosedIsLate() throws IOException {
        Summary summary = run(PER_TEN_SECONDS, 9, 15, 16, 9.5, 11, 17);
        assertThat(rows.toString()).isEqualTo("[[0, 1], [10, 4]]");
        assertThat(summary.totals().late).isEqualTo(1);
    }

    @Test
    void aSelectionAndAGroupingWithoutWindowKeepLatePackets() throws IOException {
        assertThat(run("SELECT time FROM IP", 9, 15, 16, 3, 17).missesPackets()).isFalse();
        assertThat(run("SELECT count(*) * 100 FROM IP", 9, 15, 16, 3, 17).missesPackets())
                .isFalse();
        assertThat(rows.stream().map(List::getFirst)).containsExactlyInAnyOrder(3L, 9L, 15L, 16L, 17L, 500L);
    }

    @Test
    void aBandTooWideForNanosecondsClosesNothing() throws IOException {
        Source feed = Source.stream("pipe", new ByteArrayInputStream("900\n900\n5\n".getBytes(UTF_8)))
                .withSchema(Script.of("STREAM S { uint t (banded_increasing(99999999999999)); }"));
        Runs.run(Tapscope.open(feed, Settings.defaults()), "SELECT t, count(*) FROM S GROUP BY t", rows);
        assertThat(rows.toString()).isEqualTo("[[5, 1], [900, 2]]");
    }

    @Test
    void oneStrayTimestampClosesNothing() throws IOException {
        Summary summary = run(PER_TEN_SECONDS, 1, 2, 31_536_000, 3, 4, 12);
        assertThat(rows.toString()).isEqualTo("[[0, 4], [10, 1], [31536000, 1]]");
        assertThat(summary.missesPackets()).isFalse();
    }

    @Test
    void windowsStartAfreshAfterAClockStep() throws IOException {
        Summary summary = run(PER_TEN_SECONDS, 5005, 5006, 101, 102, 103, 104, 105, 111, 112);
        assertThat(rows.toString()).isEqualTo("[[5000, 2], [100, 2], [110, 2]]");
        assertThat(summary.totals().late).isEqualTo(3);
        assertThat(summary.totals().reopenings).isEqualTo(1);
    }

    @Test
    void whatIsLateDoesNotDependOnHowTheBytesArrive() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        byte[] capture = Runs.capture(IntStream.range(0, 3000)
                .mapToDouble(i -> i / 20.0 + random.nextDouble(4))
                .toArray());
        Summary whole = Runs.run(open(new ByteArrayInputStream(Runs.gzip(capture))), PER_TEN_SECONDS, rows);
        InputStream trickle = new FilterInputStream(new ByteArrayInputStream(capture)) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return super.read(into, offset, Math.min(length, 1 + random.nextInt(300)));
            }
        };
        List<List<Object>> trickled = new ArrayList<>();
        Runs.run(open(trickle), PER_TEN_SECONDS, trickled);
        assertThat(trickled).isEqualTo(rows);
        assertThat(whole.totals().late)
                .isPositive()
                .isEqualTo(
                        3000 - rows.stream().mapToLong(row -> (Long) row.get(1)).sum());
    }

    @Test
    void aWindowClosesWhileALivePipeIsIdle() throws IOException {
        try (PipedOutputStream writer = new PipedOutputStream();
                Tapscope tapscope = Tapscope.open(
                        Source.stream("pipe", new PipedInputStream(writer)),
                        Settings.defaults().withSlack(Duration.ofMillis(50)))) {
            writer.write(Runs.capture(System.currentTimeMillis() / 1000.0));
            tapscope.add("SELECT count(*) FROM IP GROUP BY time").subscribe(row -> {
                rows.add(row.values());
                tapscope.stop();
            });
            tapscope.run();
        }
        assertThat(rows).containsExactly(List.of(1L));
    }

    private Summary run(String gsql, double... seconds) throws IOException {
        return Runs.run(open(new ByteArrayInputStream(Runs.capture(seconds))), gsql, rows);
    }

    private static Tapscope open(InputStream pipe) throws IOException {
        return Tapscope.open(Source.stream("pipe", pipe), Settings.defaults());
    }
}
