package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.appliance.output.LatestRows;
import io.tapscope.appliance.output.Snapshot;
import io.tapscope.appliance.top.Page;
import io.tapscope.rts.Query;
import io.tapscope.rts.Tapscope;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the redrawn table has in it. */
class PageTest {
    private static Path trace;

    @BeforeAll
    static void generate(@TempDir Path directory) throws IOException {
        trace = directory.resolve("trace.pcap");
        Trace.write(trace, 1000, 1);
    }

    @Test
    void windowsOfOneRowStandUnderEachOtherInLocalTime() throws IOException {
        assertThat(lines("SELECT tb, count(*) AS packets FROM IP GROUP BY time/60 AS tb", 80, 4))
                .containsExactly(
                        "query1 | 2026-01-01 01:04:00, every 1 min | last 2 of 5 rows | 7 lost",
                        "      tb  packets",
                        "01:03:00      200",
                        "01:04:00      200");
    }

    @Test
    void aNarrowHeadingKeepsTheTimeTheCountAndTheLosses() throws IOException {
        assertThat(lines("SELECT tb, count(*) FROM IP GROUP BY time/60 AS tb", 40, 4)
                        .getFirst())
                .isEqualTo("query1 | 01:04:00 | 5 rows | 7 lost");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            count(*) * 12345 AS n | 2,469,000
            count(*) * 12345 AS bytes | 2.47 MB
            999999 AS src_bytes | 1.00 MB
            0 - 1500 AS bytes | -1.50 kB
            0.0 AS bytes | 0  B
            2.5e9 AS bits_per_second | 2.50 Gbit
            2 / 3.0 | 0.67
            2 / 3e3 | 0.000667
            max(timestamp) | 01:04:59.700000
            min(time) | 01:04:00
            18446744073709551615ULL | 18446744073709551615
            """)
    void timesSizesAndCountsAreReadable(String value, String shown) throws IOException {
        assertThat(lines("SELECT tb, " + value + " FROM IP GROUP BY time/60 AS tb", 80, 3)
                        .getLast())
                .matches("01:04:00 +\\Q" + shown + "\\E");
    }

    @Test
    void stringsAreShortenedBeforeColumnsGoAndNoLineIsTooWide() throws IOException {
        String query = "SELECT '" + "網".repeat(300) + "' AS text, 65535 AS port, ip('2001:db8::1') AS a FROM IP";
        assertThat(lines(query, 40, 3).getLast()).isEqualTo("網".repeat(9) + "…   65535  2001:db8::1");
        assertThat(lines(query, 30, 3).getLast()).endsWith("65535");
        assertThat(lines("SELECT * FROM IP", 80, 3).getFirst()).matches(".* \\+\\d+ columns");
        Snapshot snapshot = snapshot(query);
        for (int size = 1; size < 50; size++) {
            int width = size;
            assertThat(Page.of(snapshot, width, size, ZoneOffset.UTC))
                    .hasSize(size)
                    .allMatch(line -> line.columnLength() <= width);
        }
    }

    @Test
    void aSelectionKeepsItsLastRows() throws IOException {
        String query = "SELECT timestamp, srcIP, hex(TCP_data), vlan FROM IP";
        List<String> all = Invocation.of("run", "-r", trace, "-e", query)
                .rows()
                .replace("\"", "")
                .lines()
                .toList();
        assertThat(snapshot(query).rows().stream().map(row -> String.join(",", row)))
                .isEqualTo(all.subList(all.size() - LatestRows.MOST_ROWS, all.size()));
    }

    private static List<String> lines(String gsql, int width, int height) throws IOException {
        return Page.of(snapshot(gsql), width, height, ZoneOffset.ofHours(1)).stream()
                .map(AttributedString::toString)
                .toList();
    }

    private static Snapshot snapshot(String gsql) throws IOException {
        try (Tapscope tapscope = Tapscope.open(trace)) {
            Query query = tapscope.add(gsql);
            try (LatestRows rows = new LatestRows(query.name(), query.schema(), query.shape(), 0)) {
                query.subscribeToBatches(rows);
                tapscope.run();
                return rows.snapshot(7);
            }
        }
    }
}
