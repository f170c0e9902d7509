package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Trace;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** File sinks of a server and of a live run, through restarts and outages. */
@Timeout(60)
class StandingSinkTest {
    private static final String COUNTS = "DEFINE { query_name q; sink 'csv:out,every=2m'; }"
            + " SELECT tb, count(*) AS n FROM UDP GROUP BY time/60 AS tb";

    @TempDir
    Path directory;

    /** Row 22 of the faults seen in the field. */
    @Test
    void aRestartWithinAnIntervalKeepsItsFileAndMarksBothParts() throws Exception {
        try (WebServer web = serve()) {
            submit(COUNTS);
            send(web, 10, 130, 140, 250);
            web.child.signal("TERM");
            assertThat(web.child.status()).isZero();
        }
        try (WebServer web = serve()) {
            send(web, 260, 270, 370, 480, 481);
            Await.until(() -> Exports.csvRows(out()).size() == 5);
            assertThat(Exports.csvRows(out())).containsExactly("0,1", "2,2", "4,1", "4,2", "6,1");
            assertThat(Exports.names(out()))
                    .containsExactly(
                            "q-19700101T000000Z-000000000000.partial.csv",
                            "q-19700101T000200Z-000000000001.csv",
                            "q-19700101T000400Z-000000000002.partial.csv",
                            "q-19700101T000400Z-000000000003.partial.csv",
                            "q-19700101T000600Z-000000000004.csv");
        }
    }

    @Test
    void eachFileWithASlidingWindowThatAStartOrAStopCutShortIsMarked() throws Exception {
        try (WebServer web = serve()) {
            submit(
                    "SELECT window_end, count(*) FROM UDP [RANGE 180 SECONDS SLIDE 60 SECONDS]",
                    "--sink",
                    "csv:out,every=1m");
            send(web, 10, 70, 130, 190, 250, 310, 311);
            assertThat(Invocation.of("drop", "query1", "--state", state()).rows())
                    .isEmpty();
        }
        assertThat(Exports.csvRows(out()))
                .containsExactly("60,1", "120,2", "180,3", "240,3", "300,3", "360,4", "420,3", "480,2");
        assertThat(Exports.names(out()))
                .map(name -> name.contains(".partial"))
                .containsExactly(true, true, true, false, false, true, true, true);
    }

    @Test
    void afterAKillEachRowIsInOneFile() throws Exception {
        try (WebServer web = serve()) {
            submit("SELECT time FROM UDP", "--sink", "csv:out,every=1m");
            send(web, 1, 2, 61, 62, 63);
            Await.until(() -> sinkOf(web).get("position").getAsLong() >= 3);
            assertThat(Exports.csvRows(out())).containsExactly("1", "2");
        }
        assertThat(Exports.names(out()).getFirst()).matches("\\..*\\.tmp");
        try (WebServer web = serve()) {
            send(web, 64, 65);
            assertThat(Invocation.of("drop", "query1", "--state", state()).rows())
                    .isEmpty();
        }
        assertThat(Exports.csvRows(out()))
                .startsWith("1", "2", "61")
                .endsWith("64", "65")
                .doesNotHaveDuplicates();
        assertThat(Exports.names(out())).hasSize(3).allMatch(name -> name.endsWith(".partial.csv"));
    }

    @Test
    void aKillBetweenTheLedgerAndTheRenamingLosesNoFile() throws Exception {
        try (WebServer web = serve()) {
            submit(COUNTS);
            send(web, 10, 130, 131);
            Await.until(() -> !Exports.csvRows(out()).isEmpty());
        }
        List<String> whole = Exports.names(out());
        Path journal = state().resolve("journals/q");
        String ledger = Exports.names(journal).stream()
                .filter(name -> name.startsWith("sink-"))
                .findFirst()
                .orElseThrow();
        String id = JsonParser.parseString(Files.readString(journal.resolve(ledger)))
                .getAsJsonObject()
                .get("id")
                .getAsString();
        Files.move(out().resolve(whole.getFirst()), out().resolve(".q-19700101T000000Z-000000000000." + id + ".tmp"));
        try (var _ = serve()) {
            Await.until(() -> Exports.names(out()).equals(whole));
        }
        assertThat(Exports.csvRows(out())).containsExactly("0,1");
    }

    @Test
    void aSinkThatIsDownOrNotConfiguredCatchesUpAndHoldsNobodyUp() throws Exception {
        Files.writeString(out(), "a file in the directory's place");
        try (WebServer web = serve()) {
            submit(COUNTS);
            send(web, 10, 130, 250, 251);
            Await.until(() -> sinkOf(web).get("behind").getAsLong() == 2);
            assertThat(Invocation.of("list", "--state", state()).rows())
                    .contains("is 2 rows behind: " + out() + " exists already");
            web.child.signal("TERM");
            assertThat(web.child.status()).isZero();
            assertThat(web.child.err).anyMatch(line -> line.contains("ends 3 rows behind"));
        }
        try (WebServer web = new WebServer(state(), HttpClient.newBuilder())) {
            send(web, 370, 490, 491);
            Await.until(() -> sinkOf(web).get("behind").getAsLong() == 4);
            assertThat(sinkOf(web).get("trouble").getAsString()).contains("no destination 'out'");
        }
        try (WebServer web = serve()) {
            Await.until(() -> !sinkOf(web).get("trouble").isJsonNull());
            Files.delete(out());
            Await.until(() -> Exports.csvRows(out()).size() == 4
                    && sinkOf(web).get("trouble").isJsonNull());
            assertThat(Exports.csvRows(out())).containsExactly("0,1", "2,1", "4,2", "6,1");
            assertThat(sinkOf(web).get("lost").getAsLong()).isZero();
        }
    }

    @Test
    void aSinkKeepsItsBacklogWhenItsOptionsChange() throws Exception {
        Files.writeString(out(), "a file in the directory's place");
        try (WebServer web = serve()) {
            submit(COUNTS);
            send(web, 10, 130);
            Invocation.of("drop", "q", "--state", state()).rows();
            submit(COUNTS.replace("every=2m", "every=4m"));
            assertThat(sinkOf(web).get("behind").getAsLong()).isEqualTo(2);
            Invocation.of("drop", "q", "--state", state()).rows();
            Files.delete(out());

            submit(COUNTS.replaceFirst("sink .*?; ", ""), "--sink", "CSV:out");
            Invocation.of("drop", "q", "--state", state()).rows();
            assertThat(Exports.csvRows(out())).containsExactly("0,1", "2,1");

            assertThat(web.call(
                            "POST",
                            "/queries",
                            "{'text': 'SELECT len FROM IP', 'sinks': ['prometheus', 'Prometheus,series=5']}"))
                    .startsWith("400 ")
                    .contains("one prometheus sink at most");
            assertThat(web.call("GET", "/queries/CaptureStats", ""))
                    .contains("\"name\":\"CaptureStats\"", "\"level\":\"low\"");
        }
    }

    @Test
    void theDraftOfARunGoesWithItOrAfterAKillWithTheNextRun() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 10, 1);
        Object[] words = {
            "run", "-r", "-", "--slack", "0", "--sink", "csv:" + out() + ",every=1d", "-e", "SELECT len FROM IP"
        };
        Callable<Long> drafts = () -> Exports.names(out()).stream()
                .filter(name -> name.matches("\\..*\\.run-.*"))
                .count();
        Files.createDirectory(out());
        try (Child killed = Child.of(words);
                Child hungUp = Child.of(words)) {
            for (Child run : List.of(killed, hungUp)) {
                Files.copy(trace, run.process.getOutputStream());
                run.process.getOutputStream().flush();
            }
            Await.until(() -> drafts.call() == 2);
            words[2] = trace;
            Invocation.of(words).rows();
            assertThat(drafts.call()).isEqualTo(2);

            hungUp.signal("HUP");
            hungUp.status();
            assertThat(drafts.call()).isOne();
        }
        Invocation.of(words).rows();
        assertThat(Exports.names(out())).hasSize(2).allMatch(name -> name.endsWith(".csv"));
    }

    @Test
    void theRowsOfAnOpenFileThatIsTakenAwayAreWrittenAgain() throws Exception {
        try (WebServer web = serve()) {
            submit(COUNTS);
            send(web, 10, 70, 71);
            Await.until(() -> sinkOf(web).get("position").getAsLong() == 1);
            Files.move(out(), directory.resolve("old"));
            send(web, 130, 131);
            Await.until(() -> !Exports.csvRows(out()).isEmpty());
            assertThat(Exports.csvRows(out())).containsExactly("0,1", "1,2");
        }
    }

    @Test
    void rowsThatLeaveTheJournalFirstAreCountedAsLost() throws Exception {
        Files.writeString(out(), "");
        try (WebServer web = serve()) {
            submit("SELECT time FROM UDP", "--sink", "csv:out", "--retention", "1s");
            send(web, 1, 2, 3);
            Await.until(() -> web.call("GET", "/queries", "").matches("(?s).*\"first_position\":[12],.*"));
            Files.delete(out());
            Await.until(() -> sinkOf(web).get("lost").getAsLong() > 0);
            assertThat(sinkOf(web).get("trouble").getAsString()).contains("--retention");
        }
    }

    @Test
    void aSubmittedQueryWritesOnlyWhereTheOwnerAllows() throws Exception {
        try (WebServer web = serve()) {
            for (String place :
                    List.of(directory.resolve("other").toString(), "out/../other", "..", "http://localhost/")) {
                assertThat(web.call(
                                "POST", "/queries", "{'text': 'SELECT len FROM IP', 'sinks': ['csv:" + place + "']}"))
                        .startsWith("400 ")
                        .contains("there is no destination");
            }
            assertThat(web.call("GET", "/queries", "")).isEqualTo("200 []");
            assertThat(Exports.names(directory)).containsExactly("state");
        }
    }

    @Test
    void aLiveRunGoesThroughAJournalThatEndsWithItAndRemovesOneThatACrashLeft() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 5000, 2);
        Path spill = directory.resolve("spill");
        Files.createFile(
                Files.createDirectories(spill.resolve("tapscope-run-old")).resolve(".lock"));
        String query = "SELECT timestamp, srcIP FROM IP";
        String shown = Invocation.of(
                        "run",
                        "-r",
                        trace,
                        "--speed",
                        "10000",
                        "--spill",
                        spill,
                        "-e",
                        query,
                        "--sink",
                        "csv:" + out(),
                        "--show",
                        "query1")
                .rows();
        assertThat(Exports.csvRows(out()))
                .hasSize(5000)
                .isEqualTo(shown.lines().skip(1).toList());
        assertThat(Exports.names(out()).getLast()).endsWith(".partial.csv");
        assertThat(spill).isEmptyDirectory();
        Invocation failed =
                Invocation.of("run", "-r", trace, "--speed", "10000", "-e", query, "--sink", "csv:" + trace + "/x");
        assertThat(failed.err()).contains("5000 did not reach the sink");
        assertThat(failed.status()).isEqualTo(1);
    }

    private WebServer serve() throws Exception {
        return new WebServer(state(), HttpClient.newBuilder(), "--destination", "out=" + out());
    }

    private void submit(String query, Object... options) {
        assertThat(Invocation.of(Stream.concat(Stream.of("submit", "--state", state(), "-e", query), Stream.of(options))
                                .toArray())
                        .rows())
                .isNotEmpty();
    }

    static void send(WebServer web, long... seconds) throws Exception {
        for (long second : seconds) {
            web.send(second, 53, "");
        }
    }

    /** The first sink of the first query. */
    static JsonObject sinkOf(WebServer web) throws Exception {
        JsonObject query = web.get("/queries").getAsJsonArray().get(0).getAsJsonObject();
        return query.getAsJsonArray("sinks").get(0).getAsJsonObject();
    }

    private Path state() {
        return directory.resolve("state");
    }

    private Path out() {
        return directory.resolve("out");
    }
}
