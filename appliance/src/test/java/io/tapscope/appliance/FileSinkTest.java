package io.tapscope.appliance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class FileSinkTest {
    private static final long SECOND = 1_000_000_000;

    @TempDir
    Path directory;

    @Test
    void duckDbReadsTheSameRowsFromEachFormat() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 300_000, 7);
        String query = "SELECT timestamp, srcIP, srcMAC, srcPort, SYN, 100 - len AS signed, len / 7.0 AS part,"
                + " ullong(len) << 53 AS large, hex(substr(UDP_data, 1, 4)) || '.' AS data FROM Packets";
        Path out = directory.resolve("out");
        run(trace, query, "--sink", "parquet:" + out + ",every=1d", "--sink", "csv:" + out, "--sink", "json:" + out);
        String types = "{timestamp: BIGINT, srcIP: VARCHAR, srcMAC: VARCHAR, srcPort: BIGINT, SYN: BOOLEAN,"
                + " signed: BIGINT, part: DOUBLE, large: UBIGINT, data: VARCHAR}";
        String sum = "SELECT count(*), count(COLUMNS(*)), sum(hash(t)) FROM %s t";
        String parquet = "read_parquet('" + out + "/*.parquet')";
        List<String> read = Exports.duckDb(sum.formatted(parquet));
        assertThat(read.getFirst()).startsWith("300000,300000,");
        for (String other :
                List.of("read_csv('%s/*.csv', header = true, columns = %s)", "read_json('%s/*.json', columns = %s)")) {
            assertThat(Exports.duckDb(sum.formatted(other.formatted(out, types))))
                    .isEqualTo(read);
        }
        assertThat(Exports.duckDb("SELECT string_agg(column_type, ' ') FROM (DESCRIBE FROM " + parquet + ")"))
                .containsExactly("BIGINT VARCHAR VARCHAR BIGINT BOOLEAN BIGINT DOUBLE UBIGINT VARCHAR");
        assertThat(Exports.duckDb("SELECT max(row_group_id) FROM parquet_metadata('" + out + "/*.parquet')"))
                .containsExactly("2");
    }

    @Test
    void parquetHoldsAnyBytesAndNoRows() throws Exception {
        Path capture = capture(1, 2, 3);
        String queries = "DEFINE { query_name odd; } SELECT UDP_data, len, '' AS empty FROM UDP;"
                + " DEFINE { query_name none; } SELECT len FROM TCP";
        run(capture, queries, "--format", "parquet", "--out", directory);
        assertThat(Exports.duckDb("SELECT UDP_data, len, empty FROM '" + directory + "/odd.parquet'"))
                .containsExactly("\\x00\\xff1,60,", "\\x00\\xff2,60,", "\\x00\\xff3,60,");
        assertThat(Exports.duckDb("SELECT count(len) FROM '" + directory + "/none.parquet'"))
                .containsExactly("0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT time FROM UDP | 0:0,119 120:120,121 600:610",
                "SELECT tb FROM UDP GROUP BY time/60 AS tb | 0:0,1 120:2 600:10",
                "SELECT window_end FROM UDP [RANGE 120 SECONDS SLIDE 60 SECONDS] GROUP BY window_end"
                        + " | 0:60 120:120,180 240:240 600:660 720:720"
            })
    void eachIntervalHasItsFile(String query, String expected) throws Exception {
        Path out = directory.resolve("out");
        run(capture(0, 119, 120, 121, 610), query, "--sink", "csv:" + out + ",every=2m");
        StringJoiner files = new StringJoiner(" ");
        for (String name : Exports.names(out)) {
            assertThat(name).matches("query1-19700101T00\\d\\d00Z-\\d{12}\\.csv");
            files.add(60 * Integer.parseInt(name.substring(18, 20)) + ":"
                    + Files.readString(out.resolve(name)).lines().skip(1).collect(joining(",")));
        }
        assertThat(files).hasToString(expected);
    }

    @Test
    void noFileIsOverwrittenAndOnlyItsOwnAreRemoved() throws Exception {
        Path out = Files.createDirectory(directory.resolve("out"));
        Files.writeString(out.resolve("query1-notes.csv"), "kept\n");
        run(capture(1), "SELECT time FROM UDP", "--sink", "csv:" + out);
        run(capture(2), "SELECT time FROM UDP", "--sink", "csv:" + out);
        assertThat(Exports.csvRows(out)).containsExactly("1", "2");
        run(capture(300, 600, 900), "SELECT time FROM UDP", "--sink", "csv:" + out + ",keep=2");
        assertThat(Exports.csvRows(out)).containsExactly("600", "900");
        assertThat(Exports.names(out)).hasSize(3).contains("query1-notes.csv");
    }

    @Test
    void aFileThatOutgrowsItsSizeGoesOnInTheNext() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 20_000, 3);
        Path out = directory.resolve("out");
        String query = "SELECT timestamp, srcIP FROM IP";
        String shown = run(trace, query, "--sink", "csv:" + out + ",size=64k,every=1d", "--show", "query1");
        assertThat(Exports.names(out)).hasSizeGreaterThan(5);
        assertThat(Exports.csvRows(out)).isEqualTo(shown.lines().skip(1).toList());
        run(trace, "SELECT * FROM IP", "--sink", "parquet:" + out + ",size=64k,every=1d");
        assertThat(out.toFile().listFiles()).allMatch(file -> file.length() < 80 << 10);
        assertThat(Exports.duckDb("SELECT count(*) FROM '" + out + "/*.parquet'"))
                .containsExactly("20000");
    }

    @Test
    void tsharkFindsTheMatchingPacketsUnchangedWhateverTheirLink() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 3000, 5);
        Path raw = directory.resolve("raw.pcap");
        try (PcapWriter writer = new PcapWriter(raw, 101)) {
            writer.write(
                    SECOND, Frame.payload(60_001).tcp(1, 2, Frame.SYN, 0, 0).ip("10.0.0.1", "10.0.0.2"));
        }
        Path out = directory.resolve("out");
        run(trace, "SELECT packet FROM TCP WHERE SYN", "-r", raw, "--sink", "pcap:" + out + ",every=365d");
        List<String> expected = new ArrayList<>(frames(raw, "tcp"));
        expected.addAll(frames(trace, "tcp.flags.syn == 1"));
        run(trace, "SELECT packet FROM TCP WHERE SYN", "-r", raw, "--format", "pcap", "--out", directory);
        assertThat(frames(directory.resolve("query1.pcapng"), "frame"))
                .hasSizeGreaterThan(20)
                .isEqualTo(expected);
        assertThat(Exports.names(out)).hasSize(2);
        assertThat(frames(out.resolve(Exports.names(out).getLast()), "frame"))
                .isEqualTo(expected.subList(1, expected.size()));
    }

    @Test
    void tcpdumpReadsAnEmptyResultAndAReassembledDatagram() throws Exception {
        Path capture = directory.resolve("pieces.pcap");
        try (PcapWriter writer = new PcapWriter(capture, PcapWriter.ETHERNET)) {
            for (Frame piece :
                    Frame.payload(3000).udp(7, 9).ip("10.0.0.1", "10.0.0.2").fragments(1, 1000)) {
                writer.write(SECOND, piece.ethernet());
            }
        }
        String queries = "DEFINE { query_name none; } SELECT packet FROM TCP;"
                + " DEFINE { query_name whole; } SELECT packet FROM defrag(UDP)";
        run(capture, queries, "--format", "pcap", "--out", directory);
        assertThat(Exports.tool(
                        "tcpdump", "-nr", directory.resolve("none.pcapng"), "-Z", System.getProperty("user.name")))
                .isEmpty();
        assertThat(Exports.tool(
                        "tcpdump", "-nr", directory.resolve("whole.pcapng"), "-Z", System.getProperty("user.name")))
                .singleElement()
                .asString()
                .endsWith("10.0.0.1.7 > 10.0.0.2.9: UDP, length 3000");
    }

    @Test
    void packetGoesThroughAGrouping() throws Exception {
        Path capture = capture(1, 2, 61);
        String queries = "DEFINE { query_name firsts; } SELECT first(packet) AS packet FROM UDP GROUP BY time/60;"
                + " DEFINE { query_name keyed; } SELECT packet FROM UDP GROUP BY time, packet";
        run(capture, queries, "--format", "pcap", "--out", directory);
        List<String> all = frames(capture, "frame");
        assertThat(frames(directory.resolve("firsts.pcapng"), "frame")).containsExactly(all.get(0), all.get(2));
        assertThat(frames(directory.resolve("keyed.pcapng"), "frame")).isEqualTo(all);
    }

    @Test
    void aColumnOrAliasNamedPacketIsStillTheUsers() throws Exception {
        assertThat(run(capture(1), "SELECT len AS packet FROM UDP WHERE packet > 5"))
                .isEqualTo("packet\n60\n");
        assertThat(run(capture(1), "SELECT * FROM UDP").lines().findFirst().orElseThrow())
                .doesNotContain("packet");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "SELECT len FROM UDP | parket:out | did you mean parquet",
                "SELECT len FROM UDP | csv:out,evry=1m | did you mean every",
                "SELECT len FROM UDP | csv:out,every=0 | every takes a time from 1s",
                "SELECT len FROM UDP | csv:out,every | NAME=VALUE",
                "SELECT len FROM UDP | csv | there is no destination",
                "SELECT len FROM UDP | csv:udp://localhost:9 | needs a directory",
                "SELECT len FROM UDP | webhook:out | such as https://",
                "SELECT len FROM UDP | webhook:ftp://localhost/ | must be a directory, https://",
                "SELECT len FROM UDP | pcap:out | needs the column packet",
                "SELECT len FROM UDP | ipfix:udp://localhost:9 | needs the column srcIP",
                "SELECT srcIP, count(*) AS packets FROM UDP GROUP BY srcIP | ipfix:udp://localhost:9 | needs a time",
                "SELECT len FROM UDP | prometheus | serve --http",
                "SELECT packet FROM DNS | pcap:out | only a stream of packets",
                "SELECT packet FROM TCP A JOIN UDP B ON A.time = B.time | pcap:out | in several inputs",
                "DEFINE { sink 'csv:out'; } SELECT len FROM UDP | json:out | --destination out=DIRECTORY"
            })
    void aWrongSinkIsRefusedBeforeAnythingIsWritten(String query, String sink, String message) throws Exception {
        Path out = directory.resolve("out");
        Invocation refused =
                Invocation.of("run", "-r", capture(1), "-e", query, "--sink", sink.replace(":out", ":" + out));
        assertThat(refused.err()).contains(message);
        assertThat(refused.status()).isEqualTo(2);
        assertThat(out).doesNotExist();
    }

    @Test
    void aDeclaredSinkCanBeLeftOutAndOneThatCannotWriteFailsTheRun() throws Exception {
        String query = "DEFINE { sink 'csv:out'; } SELECT time FROM UDP";
        Path capture = capture(1);
        assertThat(run(capture, query, "--no-sinks")).isEqualTo("time\n1\n");
        Invocation failed = Invocation.of("run", "-r", capture, "-e", query, "--destination", "out=" + capture);
        assertThat(failed.err()).contains(capture + " exists already");
        assertThat(failed.status()).isEqualTo(1);
    }

    private static List<String> frames(Path capture, String filter) throws Exception {
        return Exports.tool(
                (Object[]) ("tshark -n -r " + capture + " -o frame.generate_md5_hash:TRUE -T fields -e frame.time_epoch"
                                + " -e frame.len -e frame.cap_len -e frame.encap_type -e frame.md5_hash -Y "
                                + filter.replace(" ", ""))
                        .split(" "));
    }

    private static String run(Path capture, String query, Object... options) {
        return Invocation.of(Stream.concat(Stream.of("run", "-r", capture, "-e", query), Stream.of(options))
                        .toArray())
                .rows();
    }

    private Path capture(long... seconds) throws IOException {
        Path file = directory.resolve("capture.pcap");
        try (PcapWriter writer = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (long second : seconds) {
                byte[] data = {0, -1, (byte) ('0' + second % 10)};
                writer.write(
                        second * SECOND,
                        Frame.payload(data).udp(1, 2).ip("10.0.0.1", "10.0.0.2").ethernet());
            }
        }
        return file;
    }
}
