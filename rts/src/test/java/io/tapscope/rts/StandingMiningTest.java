package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.traffic.Await;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The mining operators on a stream with no end. */
class StandingMiningTest {
    private static final String COUNTS =
            "((SELECT time, destPort, count(*) FROM UDP WHERE destPort > 0 GROUP BY time, destPort))";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"spirit", "awsom"})
    void aTickLeavesWhenTheClockPassesItThoughNoRowFollows(String operator) throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            fed.submit("q", "SELECT tick, sum(value) FROM " + operator + COUNTS + " GROUP BY tick");
            fed.send(1, 80, 3);
            fed.send(2, 0, 1);
            fed.send(3, 0, 1);
            Await.until(() -> fed.server.status("q").nextPosition() == 1);
            assertThat(fed.rowsOf("q")).isEqualTo("[[1, 3.0]]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"spirit", "braid", "awsom"})
    void theStateOfKeysThatHaveGoneIsFreed(String operator) throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            fed.submit("q", "SELECT * FROM " + operator + COUNTS);
            List<Long> bytes = new ArrayList<>();
            for (int second = 1; second <= 200; second++) {
                fed.send(second, second, 1);
                if (second % 100 == 0) {
                    // An edit returns once the high level has caught up.
                    fed.server.set("q", Map.of());
                    bytes.add(fed.server.status("q").memoryBytes());
                }
            }
            assertThat(fed.server.status("q").failure()).isNull();
            assertThat(bytes.getLast()).isLessThan(bytes.getFirst() + 5000);
        }
    }

    @Test
    void aPeekShowsTheLagAndChangesNothing() throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            fed.submit("q", "SELECT tick, leader, follower, lag FROM braid" + COUNTS);
            int[] counts = new Random(1).ints(100, 1, 9).toArray();
            for (int second = 3; second < counts.length; second++) {
                fed.send(second, 2, counts[second]);
                fed.send(second, 1, counts[second - 3]);
                if (second == 60) {
                    List<List<Object>> peeked = new ArrayList<>();
                    fed.server.peek("q").forEach(row -> peeked.add(row.values()));
                    assertThat(peeked).hasToString("[[60, 2, 1, 3]]");
                }
            }
            assertThat(fed.rowsOf("q")).isEqualTo("[[99, 2, 1, 3]]");
        }
    }

    @Test
    void theModelOutlastsAClockThatIsSetBack() throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            fed.submit("q", "SELECT tick, forecast FROM awsom" + COUNTS + " WHERE tick < 1000");
            for (int second : new int[] {5000, 5001, 5002, 5003, 10, 11, 12, 13}) {
                fed.send(second, 80, 100);
            }
            assertThat(fed.rowsOf("q")).endsWith("[12, 100.0], [13, 100.0]]").doesNotContain("null");
        }
    }

    @Test
    void aNewWindowLengthStartsAfresh() throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            fed.submit(
                    "q",
                    "PARAM { width uint = 1; } SELECT tick, forecast FROM"
                            + " awsom((SELECT tb, 0, max(destPort) FROM UDP GROUP BY time/$width AS tb))");
            fed.send(100, 80, 1);
            fed.send(101, 80, 1);
            fed.server.set("q", Map.of("width", "10"));
            fed.send(102, 53, 1);
            fed.send(110, 53, 1);
            assertThat(fed.rowsOf("q")).isEqualTo("[[100, null], [101, 80.0], [10, null], [11, 53.0]]");
        }
    }

    @Test
    void aLateRowIsCounted() throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            fed.submit("q", "SELECT tick FROM spirit((SELECT time, destPort, len FROM UDP))");
            for (int second = 1; second <= 4; second++) {
                fed.send(second, 80, 1);
            }
            Await.until(() -> fed.server.status("q").nextPosition() >= 2);
            fed.send(1, 80, 1);
            fed.send(5, 80, 1);
            assertThat(fed.rowsOf("q")).isEqualTo("[[1], [2], [3], [4], [5]]");
            assertThat(fed.server.stats().totals().late).isOne();
        }
    }

    @Test
    void aTickThatFollowsNoClockIsRefusedWithTheRemedy() throws Exception {
        try (FedServer fed = new FedServer(directory)) {
            assertThatThrownBy(() -> fed.submit("q", "SELECT * FROM braid((SELECT ttl, destPort, len FROM UDP))"))
                    .isInstanceOf(QueryException.class)
                    .hasMessageContaining("braid would never give a row, since its tick does not grow with time");
        }
    }
}
