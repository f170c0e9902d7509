package io.tapscope.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapscope.cluster.KafkaRig.Outcome;
import io.tapscope.rts.Server;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused before anything is started, and why. */
class ClusterCommandsTest {
    private static final String COUNTS = "SELECT tb, count(*) FROM IP GROUP BY time/60 AS tb";
    private static final String NOWHERE = "kafka://127.0.0.1:1";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT tb, count(*) FROM DNS GROUP BY time/60 AS tb | DEFINE { routing symmetric; }
            DEFINE { routing symmetric; } SELECT * FROM HTTP | needs decoded rows in order
            SELECT count(*) FROM IP [ROWS 60] | a window that steps
            SELECT len - lag(len) OVER (ORDER BY time) FROM IP | a lag with no window
            SELECT * FROM CaptureStats | no tap's traffic
            SELECT * FROM spirit(SELECT tb, ttl, count(*) FROM IP GROUP BY time/60 AS tb, ttl) | spirit has
            """)
    void whatCannotBeDistributedIsRefusedWithTheReason(String gsql, String reason) {
        Outcome outcome = KafkaRig.cluster("explain", "-e", gsql);
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("cannot run over many taps", reason);
    }

    @Test
    void explainShowsTheStagesAndTheQuotas() {
        assertThat(KafkaRig.cluster(
                                "explain", "-e", "SELECT srcIP FROM IP GROUP BY srcIP ORDER BY sum(len) DESC LIMIT 10")
                        .rows())
                .containsSubsequence(
                        "on each tap",
                        "  quotas hold back the groups outside the top 10",
                        "in each partition",
                        "at the end");
    }

    @Test
    void aParameterOfAKeyCannotChange() {
        String gsql = "PARAM { size int; } SELECT tb, count(*) FROM IP GROUP BY time/$size AS tb";
        assertThat(KafkaRig.cluster("set", "--kafka", NOWHERE, "--param", "size=5", "-e", gsql)
                        .err())
                .contains("size is part of a window, group or join key");
    }

    @Test
    void aValueThatOnlyTheJobWouldFailOnIsRefused(@TempDir Path directory) throws IOException {
        String gsql = "PARAM { p string = '1'; } " + COUNTS + " HAVING regexp_matches(string(count(*)), $p)";
        assertThat(KafkaRig.cluster("set", "--kafka", NOWHERE, "--param", "p=(", "-e", gsql)
                        .err())
                .contains("in regexp_matches");
        Path capture = directory.resolve("a.pcap");
        Trace.write(capture, 10, 1);
        String sink = "cluster:" + NOWHERE + ",tap=a";
        assertThat(KafkaRig.tapscope("run", "-r", capture, "--sink", sink, "--param", "p=(", "-e", gsql)
                        .err())
                .contains("in regexp_matches");
        try (Server tap = Server.start(
                Source.files(List.of(capture)),
                directory.resolve("state"),
                Settings.defaults(),
                Simulation.sinkInto(new ArrayList<>()),
                null,
                _ -> {})) {
            String name = tap.submit("DEFINE { sink 'cluster'; } " + gsql, Map.of());
            assertThatThrownBy(() -> tap.set(name, Map.of("p", "("))).hasMessageContaining("in regexp_matches");
            tap.set(name, Map.of("p", "2"));
        }
    }

    @Test
    void aJobNeedsItsTapsAClusterAndAPlaceForCheckpoints() {
        assertThat(KafkaRig.cluster("submit", "--kafka", NOWHERE, "-e", COUNTS).err())
                .contains("name each tap once");
        assertThat(KafkaRig.cluster("submit", "--kafka", NOWHERE, "--tap", "a b", "-e", COUNTS)
                        .err())
                .contains("the name of a tap has");
        assertThat(KafkaRig.cluster("submit", "--kafka", NOWHERE, "--tap", "a", "-e", COUNTS)
                        .err())
                .contains("--flink HOST:PORT");
        assertThat(KafkaRig.cluster("submit", "--flink=127.0.0.1:1", "--kafka", NOWHERE, "--tap=a", "-e", COUNTS)
                        .err())
                .contains("--checkpoints URI");
    }

    @Test
    void aTapHasNoRowsOfItsOwn(@TempDir Path directory) throws IOException {
        Path capture = directory.resolve("a.pcap");
        Trace.write(capture, 10, 1);
        String sink = "cluster:" + NOWHERE;
        assertThat(KafkaRig.tapscope("run", "-r", capture, "--sink", sink, "-e", COUNTS)
                        .err())
                .contains("needs the name of this tap");
        String named = "DEFINE { query_name n; sink 'cluster:hub,tap=a'; } " + COUNTS;
        assertThat(KafkaRig.tapscope("run", "-r", capture, "--show", "n", "-e", named)
                        .err())
                .contains("n is finished by a cluster", "no other sink or output");
        assertThat(KafkaRig.tapscope("run", "-r", capture, "-e", named + "; SELECT * FROM n")
                        .err())
                .contains("n is finished by a cluster", "cannot be read here");
        assertThat(KafkaRig.tapscope("run", "-r", capture, "--no-sinks", "-e", named)
                        .rows())
                .hasSize(6);
    }
}
