package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.traffic.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins, merges and sequences on a stream with no end. */
class StandingOperatorsTest {
    private static final String SILENT = "(SELECT time, srcPort FROM TCP)";

    @TempDir
    Path directory;

    static Stream<String> operators() {
        return Stream.of(
                "SELECT A.time FROM UDP A JOIN UDP B ON A.srcPort = B.srcPort AND"
                        + " B.time BETWEEN A.time - 1 AND A.time + 1",
                "SELECT A.time FROM UDP A LEFT JOIN " + SILENT + " B ON A.time/2 = B.time/2",
                "SELECT A.time FROM " + SILENT + " B FULL JOIN UDP A ON A.time/2 = B.time/2 AND A.srcPort = B.srcPort",
                "SELECT R.time FILTER_JOIN(time, 2) FROM UDP R, UDP S WHERE R.srcPort = S.srcPort",
                "SELECT B.time/2, count(*) FROM UDP A, UDP B, UDP C WHERE A.srcPort ="
                        + " B.srcPort AND B.srcPort = C.srcPort"
                        + " AND B.timestamp BETWEEN A.timestamp AND A.timestamp + 1000 AND C.time = B.time GROUP BY 1",
                "MERGE A.time : B.time FROM " + SILENT + " A, (SELECT time, max(srcPort) FROM UDP GROUP BY time) B",
                "SELECT time, srcPort FROM UDP UNION ALL " + SILENT,
                "SELECT B.time FROM UDP A JOIN UDP B ON A.srcPort = B.srcPort AND B.time"
                        + " BETWEEN A.time AND A.time + 2 ORDER BY 1",
                "SELECT time, running_sum(len), running_array_aggr(len) FROM UDP GROUP BY time,"
                        + " srcPort, destPort CLOSING_WHEN count(*) = 0",
                "SELECT time, count(*), median_of(len) FROM UDP GROUP BY time, CUBE(srcPort, destPort)",
                "SELECT time, count(*) FROM UDP GROUP BY time, srcPort CLEANING_WHEN"
                        + " local_count(50) CLEANING_BY count(*) > 1",
                "SELECT session_end, count(DISTINCT len) FROM UDP GROUP BY srcPort, destPort, SESSION(time, 2, 5)",
                "SELECT lag(len) OVER (PARTITION BY srcPort, destPort ORDER BY time WITHIN 2) FROM UDP",
                "SELECT window_end, count(*), max(len) FROM UDP [RANGE 5 SECONDS SLIDE 2 SECONDS] GROUP BY srcPort,"
                        + " destPort",
                "SELECT DSTREAM DISTINCT srcPort, destPort FROM UDP [RANGE 3 SECONDS]",
                "SELECT destPort, count(*), min(srcPort) FROM UDP [ROWS 200] GROUP BY destPort",
                "SELECT destPort, sum(len) FROM UDP [PARTITION BY destPort RANGE UNBOUNDED UNTIL srcPort = 129] GROUP"
                        + " BY destPort",
                "SELECT count(*) FROM UDP [RANGE UNBOUNDED]",
                "SELECT A.destPort, B.srcPort FROM UDP A [ROWS 300] LEFT JOIN " + SILENT
                        + " B [RANGE 2 SECONDS] ON A.srcPort = B.srcPort",
                "DEFINE { empty_windows true; } SELECT time, count(*) FROM TCP GROUP BY time",
                "SELECT time, count(Y) FROM UDP GROUP BY time, srcPort : X, Y SUCH THAT X.srcPort ="
                        + " srcPort AND X.time BETWEEN time AND time + 2,"
                        + " Y.srcPort = srcPort AND Y.time >= time AND Y.time <= max(X.time)");
    }

    /** Every second brings new keys. Rows must also come while it runs, even if one input never has any. */
    @ParameterizedTest
    @MethodSource("operators")
    void stateLevelsOffAndRowsFlow(String gsql) throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            fed.submit("q", gsql);
            long[] peaks = new long[2];
            for (int second = 1; second <= 160; second++) {
                fed.send(second, second, 130);
                if (second % 5 == 0) {
                    // An edit returns once the high level has caught up.
                    fed.server.set("q", Map.of());
                    peaks[second / 81] =
                            Math.max(peaks[second / 81], fed.server.status("q").memoryBytes());
                }
            }
            QueryStatus status = fed.server.status("q");
            assertThat(status.failure()).isNull();
            assertThat(status.nextPosition()).isGreaterThan(70);
            assertThat(peaks[1]).isLessThan(peaks[0] + peaks[0] / 3);
            assertThat(fed.server.stats().totals().late).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            SELECT A.len FROM TCP A JOIN UDP B ON A.srcIP = B.srcIP # give a band
            SELECT A.len FROM TCP A JOIN UDP B ON B.time >= A.time # give a band
            SELECT time, count(X) FROM TCP GROUP BY time : X SUCH THAT X.time > time # no time bound
            SELECT lag(len) OVER (PARTITION BY srcIP) FROM TCP # WITHIN
            SELECT * FROM TCP JOIN '/etc/passwd' p ON TRUE # --library
            """)
    void whatCouldNotRunForEverIsRefusedWithTheRemedy(String gsql, String remedy) throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            assertThatThrownBy(() -> fed.submit("q", gsql))
                    .isInstanceOf(QueryException.class)
                    .hasMessageContaining(remedy);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT RSTREAM window_end, count(*) FROM UDP [RANGE 3650 DAYS] GROUP BY destPort + $k",
                "SELECT RSTREAM window_end, count(*) FROM UDP A [RANGE 3650 DAYS] JOIN UDP B [RANGE 3650 DAYS]"
                        + " ON A.len = B.len GROUP BY A.destPort + $k",
                "SELECT RSTREAM window_end, count(*) FROM UDP A [RANGE 3650 DAYS] LEFT JOIN TCP B"
                        + " [ROWS 1 SLIDE 1 SECOND] ON A.len = B.len GROUP BY A.destPort + $k"
            })
    void aLongRangeThatIsCutShortReportsOnlyItsNextWindows(String gsql) throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            fed.submit("q", "PARAM { k int = 0; } " + gsql);
            fed.send(1, 53, 1);
            fed.server.set("q", Map.of("k", "1"));
            fed.send(1.5, 53, 1);
            String windows = IntStream.rangeClosed(2, 1001)
                    .mapToObj(end -> "[" + end + ", 1]")
                    .collect(Collectors.joining(", "));
            assertThat(fed.rowsOf("q")).isEqualTo("[" + windows + ", " + windows + "]");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        ISTREAM # [[53, 2], [80, 1], [80, 2]]
        DSTREAM # [[53, 2], [80, 1]]
        """)
    void aNewValueInHavingChangesTheResultAtTheNextStep(String kind, String rows) throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            fed.submit(
                    "q",
                    "PARAM { p int = 53; } SELECT " + kind
                            + " destPort, count(*) FROM UDP [ROWS 100 SLIDE 10 SECONDS] GROUP BY destPort HAVING"
                            + " max(destPort) = $p");
            fed.send(1, 53, 2);
            fed.send(2, 80, 1);
            fed.send(11, 1, 2);
            fed.server.set("q", Map.of("p", "80"));
            fed.send(12, 1, 2);
            fed.send(21, 1, 2);
            fed.send(22, 80, 1);
            assertThat(fed.rowsOf("q")).isEqualTo(rows);
        }
    }

    @Test
    void aJoinOfRunningQueriesFollowsAParameterAndEndsWhenDropped() throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            fed.submit("a", "SELECT time, count(*) AS n FROM UDP GROUP BY time");
            fed.submit("b", "SELECT time, max(srcPort) AS top FROM UDP GROUP BY time");
            fed.submit("j", "PARAM { k int = 1; } SELECT a.time, n * $k, top FROM a JOIN b ON a.time = b.time");
            assertThatThrownBy(() -> fed.server.drop("b")).hasMessageContaining("read by j");
            fed.send(1, 1, 3);
            fed.send(2, 1, 2);
            fed.server.set("j", Map.of("k", "10"));
            fed.send(3, 1, 2);
            Watch watch = fed.server.watch("j", From.OLDEST);
            fed.server.drop("j");
            assertThat(FedServer.drain(watch)).hasToString("[[1, 3, 2], [2, 20, 1]]");
        }
    }

    @Test
    void aTableIsReplacedWholeOrNotAtAllAndOnlyFromTheLibrary() throws Exception {
        Path library = Files.createDirectory(directory.resolve("library"));
        Path table = Files.writeString(library.resolve("ports.csv"), "port,label\n1,old\n");
        Files.createSymbolicLink(
                library.resolve("link.csv"), Files.writeString(directory.resolve("secret.csv"), "port\n1\n"));
        try (FedServer fed = new FedServer(directory.resolve("state"), source -> source.withLibrary(library))) {
            for (String outside : List.of("link.csv", "../secret.csv", directory + "/secret.csv")) {
                assertThatThrownBy(() -> fed.submit("x", "SELECT * FROM '" + outside + "'"))
                        .hasMessageContaining("there is no file");
            }
            fed.submit("low", "SELECT time, label FROM UDP JOIN 'ports.csv' ON port = destPort WHERE srcPort = 0");
            fed.submit("high", "SELECT time, label FROM UDP JOIN 'ports.csv' ON port >= destPort WHERE srcPort = 0");
            Files.writeString(table, "port,label\n1,half\nx,\n");
            Await.until(() -> fed.notices.size() == 2);
            assertThat(fed.notices)
                    .allMatch(notice -> notice.contains("line 3, column 1") && notice.contains("stays in force"));
            Files.writeString(table, "port,label\n1,new\n");
            for (String query : List.of("low", "high")) {
                List<Object> labels = new ArrayList<>();
                try (Watch watch = fed.server.watch(query, From.OLDEST)) {
                    while (!labels.contains("new")) {
                        fed.send(fed.server.stats().packets(), 1, 2);
                        watch.poll(Duration.ofMillis(100), row -> labels.add(row.get("label")));
                    }
                }
                assertThat(labels).containsOnly("old", "new");
            }
        }
    }

    @Test
    void aListenerTakesAFeedFromSeveralSenders() throws Exception {
        InetSocketAddress address;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = (InetSocketAddress) free.getLocalSocketAddress();
        }
        Source source = Source.listen(address).withSchema(Script.of("STREAM Log { uint time (increasing); int n; }"));
        try (Server server = Server.start(source, directory, Settings.defaults(), _ -> {});
                var csv = new Socket(address.getAddress(), address.getPort());
                var json = new Socket(address.getAddress(), address.getPort())) {
            Watch watch =
                    server.watch(server.submit("SELECT time/10, sum(n) FROM Log GROUP BY 1", Map.of()), From.OLDEST);
            csv.getOutputStream().write("n;time\n1;5\n2;".getBytes(UTF_8));
            json.getOutputStream().write("{\"time\":6,\"n\":40}\n".getBytes(UTF_8));
            Await.until(() -> server.stats().packets() == 2);
            csv.getOutputStream().write("20\n0;21\n".getBytes(UTF_8));
            List<List<Object>> rows = new ArrayList<>();
            while (rows.isEmpty()) {
                watch.poll(Duration.ofSeconds(1), row -> rows.add(row.values()));
            }
            watch.close();
            assertThat(rows).hasToString("[[0, 41]]");
        }
    }

    /** One fresh row on a pipe, and then silence. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT A.n FROM Log A ANTI JOIN Log B ON B.n = 0 AND A.time = B.time",
                "SELECT n FROM (MERGE A.time : B.time FROM Log A, (SELECT * FROM Log WHERE n = 0) B)",
                "SELECT max(n) FROM Log GROUP BY SESSION(time, 0)"
            })
    void anIdleInputStillGivesItsRows(String gsql) throws Exception {
        Pipe ends = Pipe.open();
        Source source = Source.stream("pipe", Channels.newInputStream(ends.source()))
                .withSchema(Script.of("STREAM Log { uint time (increasing); int n; }"));
        try (Server server =
                        Server.start(source, directory, Settings.defaults().withSlack(Duration.ofMillis(50)), _ -> {});
                var pipe = ends.sink();
                Watch watch = server.watch(server.submit(gsql, Map.of()), From.OLDEST)) {
            pipe.write(UTF_8.encode(Instant.now().getEpochSecond() + ",7\n"));
            List<Object> rows = new ArrayList<>();
            watch.poll(Duration.ofSeconds(20), row -> rows.add(row.get(0)));
            assertThat(rows).containsExactly(7L);
        }
    }

    @Test
    void theCheapestInputIsJoinedFirstAndAKeyedTableOnTheCapturePath() throws IOException {
        Files.writeString(directory.resolve("t.csv"), "port,label\n80,web\n");
        String plan = new Queries(Source.none().withLibrary(directory))
                .add(List.of(Script.of("""
                        SELECT A.len, label FROM TCP A, UDP many, ICMP few, 't.csv'
                        WHERE many.time = A.time AND many.len = A.len AND port = A.destPort
                          AND few.time = A.time AND few.ttl = A.ttl AND few.len > 1000""")), Map.of())
                .getFirst()
                .explain();
        assertThat(plan)
                .containsSubsequence(
                        "low-level",
                        "is TCP",
                        "row of 't.csv'",
                        "high-level",
                        "is ICMP",
                        "inner join",
                        "is UDP",
                        "inner join");
    }
}
