package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapscope.codegen.parse.QueryException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class PeekTest {
    @TempDir
    Path state;

    @Test
    void itShowsTheOpenWindowThroughEveryStepAndChangesNoRow() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit(
                    "ports",
                    "SELECT tb, destPort, count(*) AS n, count(DISTINCT srcPort) AS peers, median_of(srcPort) AS"
                            + " middle FROM UDP GROUP BY time/60 AS tb, destPort");
            fed.submit("top", "SELECT tb, destPort, n FROM ports WHERE n > 1 ORDER BY n DESC LIMIT 1");
            fed.submit("hours", "SELECT tb / 60 AS hour, sum(n) FROM ports GROUP BY hour");
            assertThat(peek(fed, "ports")).isEqualTo("[]");
            fed.send(1, 53, 3);
            fed.send(2, 80, 1);
            assertThat(peek(fed, "ports")).isEqualTo("[[0, 53, 3, 3, 1], [0, 80, 1, 1, 0]]");
            fed.send(3, 80, 3);
            assertThat(peek(fed, "top")).isEqualTo("[[0, 80, 4]]");
            fed.send(61, 53, 1);
            fed.send(62, 53, 1);
            assertThat(peek(fed, "ports")).isEqualTo("[[1, 53, 2, 1, 0]]");
            assertThat(peek(fed, "top")).isEqualTo("[[1, 53, 2]]");
            assertThat(peek(fed, "hours")).isEqualTo("[[0, 9]]");
            assertThat(fed.rowsOf("ports")).isEqualTo("[[0, 53, 3, 3, 1], [0, 80, 4, 3, 0], [1, 53, 2, 1, 0]]");
            assertThat(fed.rowsOf("hours")).isEqualTo("[[0, 9]]");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        SELECT window_end, count(*) FROM UDP [RANGE 20 SECONDS SLIDE 10 SECONDS] # [[20, 6]]
        SELECT destPort, count(*) FROM UDP [ROWS 4] GROUP BY destPort # [[53, 3], [80, 1]]
        SELECT destPort, count(*) FROM UDP [RANGE UNBOUNDED] GROUP BY destPort # [[53, 5], [80, 1]]
        SELECT destPort, srcPort FROM UDP [PARTITION BY destPort ROWS 1] # [[53, 1], [80, 0]]
        SELECT count(*) FROM UDP A, UDP B WHERE A.time/60 = B.time/60 GROUP BY A.time/60 # [[36]]
        SELECT count(t) FROM (SELECT time, lag(time) OVER () AS t FROM UDP) GROUP BY time/60 # [[5]]
        """)
    void itShowsAnyKindOfWindow(String gsql, String value) throws Exception {
        String[] rows = new String[2];
        for (int peeks = 0; peeks < 2; peeks++) {
            try (FedServer fed = new FedServer(state.resolve("server" + peeks))) {
                fed.submit("q", gsql);
                fed.send(1, 53, 3);
                fed.send(2, 80, 1);
                fed.send(11, 53, 2);
                if (peeks > 0) {
                    assertThat(peek(fed, "q")).isEqualTo(value);
                }
                fed.send(12, 80, 2);
                rows[peeks] = fed.rowsOf("q");
            }
        }
        assertThat(rows[1]).isEqualTo(rows[0]);
    }

    @Test
    void aQueryWithNoWindowIsRefused() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.submit("plain", "SELECT len FROM UDP");
            assertThatThrownBy(() -> fed.server.peek("plain"))
                    .isInstanceOf(QueryException.class)
                    .hasMessageContaining("has no window");
            assertThatThrownBy(() -> fed.server.peek("plane")).hasMessageContaining("plain");
        }
    }

    private static String peek(FedServer fed, String name) throws IOException {
        List<Object> rows = new ArrayList<>();
        fed.server.peek(name).forEach(row -> rows.add(row.values()));
        return rows.toString();
    }
}
