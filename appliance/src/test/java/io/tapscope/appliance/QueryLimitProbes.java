package io.tapscope.appliance;

import static java.util.stream.Collectors.joining;

import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Queries at their limits, and far past them. */
record QueryLimitProbes(LimitsPage page, Path directory) {
    private static final String PLAIN = "SELECT len FROM IP";

    void tryAll() throws Exception {
        page.holds("A script", n -> run(PLAIN + " ".repeat(n - PLAIN.length())));
        page.holds("Words and signs", n -> run(PLAIN + ";".repeat(n - 4)));
        page.holds(
                "Characters in a query's name",
                1,
                "127",
                n -> run("DEFINE { query_name " + "q".repeat(n) + " } " + PLAIN));
        page.holds("Nesting", n -> run("SELECT " + "abs(".repeat(n - 1) + "len" + ")".repeat(n - 1) + " FROM IP"));
        page.holds("Nesting", n -> run("SELECT len FROM (".repeat(n) + PLAIN + ")".repeat(n)));
        page.holds("Columns", n -> run("SELECT " + list(n, "len + #", ",") + " FROM IP"));
        page.holds("Inputs of a join", n -> run(list(n, PLAIN, " UNION ALL ")));
        page.holds(
                "Grouping sets",
                n -> run("SELECT count(*) FROM IP GROUP BY GROUPING SETS (" + list(n, "len", ",") + ")"));
        page.holds("Conditions", n -> run("SELECT len FROM Packets WHERE " + list(n, "len <> #", " AND ")));
        page.holds("Parts of an expression", n -> run(PLAIN + " WHERE len IN (" + list(n - 2, "#", ",") + ")"));
        page.holds(
                "Operations",
                2000,
                n -> run("SELECT CASE len " + list(n / 2, "WHEN # THEN 'a#'", " ") + " END FROM IP"));
        page.holds("Bytes of a regular", n -> matching("[" + "a".repeat(n - 2) + "]"));
        page.holds("Bytes of a regular", 3, n -> matching("(".repeat(n / 3) + "a" + ")*".repeat(n / 3)));
        page.holds("The same with its repeats", n -> matching("a{1000}".repeat(n / 1000) + "b".repeat(n % 1000)));
        page.holds("Days in a range", n -> run("SELECT count(*) FROM IP [RANGE " + n + " DAYS SLIDE 1000 DAYS]"));
        page.holds("Rows in a window", n -> run("SELECT count(*) FROM IP [ROWS " + n + "]"));
        page.holds("Rows that lag", n -> run("SELECT lag(len, " + n + ") OVER () FROM IP"));
        page.holds(
                "Windows of a moving sum",
                n -> run("SELECT moving_sum(len, " + n + ") FROM IP GROUP BY time CLOSING_WHEN TRUE"));
        page.holds(
                "A string",
                1,
                "out of range",
                n -> run("SELECT length(UDP_data || '" + "b".repeat(n - 1) + "') FROM UDP"));
        page.holds("Queries of a run", n -> run(list(n, PLAIN, ";")));
        try (RandomAccessFile sparse =
                new RandomAccessFile(directory.resolve("large.csv").toFile(), "rw")) {
            sparse.setLength(page.limit("A table") + 1);
        }
        page.assertThat(run("SELECT * FROM 'large.csv'"))
                .contains("limit of " + (page.limit("A table") >> 20) + " MiB");
        tryAbsurd();
    }

    private void tryAbsurd() throws IOException {
        String doubling = IntStream.range(1, 60)
                .mapToObj(i -> "a" + (i - 1) + " + a" + (i - 1) + " AS a" + i)
                .collect(joining(", "));
        for (String gsql : List.of(
                "SELECT " + "(".repeat(50_000) + "1" + ")".repeat(50_000) + " FROM IP",
                "SELECT 1" + " + 1".repeat(10_000) + " FROM IP",
                "SELECT " + "NOT ".repeat(100_000) + "SYN FROM IP",
                "SELECT len FROM (".repeat(10_000) + PLAIN + ")".repeat(10_000),
                "SELECT len AS a0, " + doubling + " FROM IP",
                "SELECT a FROM " + "(SELECT a + a AS a FROM ".repeat(60) + "(SELECT len AS a FROM IP)" + ")".repeat(60),
                "SELECT regexp_matches(TCP_data, '((a{1000}){1000}){1000}') FROM TCP",
                PLAIN + " WHERE " + list(5000, "len = #", " OR "),
                PLAIN + " WHERE len IN (" + "1,".repeat(500_000) + "1)")) {
            page.assertThat(run(gsql)).hasSizeLessThan(800).containsPattern("levels deep|at most|the limit is");
        }
        String views = IntStream.range(0, 12)
                .mapToObj(
                        i -> ", v" + (i + 1) + " AS (SELECT len FROM v" + i + " UNION ALL SELECT len FROM v" + i + ")")
                .collect(joining());
        page.assertThat(run("WITH v0 AS (" + PLAIN + ")" + views + " SELECT len FROM v12"))
                .contains(page.limit("Steps") + " steps");
        page.assertThat(run("SELECT " + list(1000, "len * #" + " + ttl".repeat(50), ",") + " FROM IP"))
                .contains((page.limit("Generated code") >> 20) + " MiB of generated code");
    }

    /** Each # in an item stands for its number. */
    static String list(int count, String item, String separator) {
        return IntStream.range(0, count)
                .mapToObj(i -> item.replace("#", Integer.toString(i)))
                .collect(joining(separator));
    }

    private String matching(String pattern) throws IOException {
        return run("SELECT regexp_matches(UDP_data, '" + pattern + "') FROM UDP");
    }

    private String run(String gsql) throws IOException {
        Path capture = PacketLines.write(
                directory.resolve("one.pcap"), PcapWriter.ETHERNET, "1 data:a udp:1,2 ip:10.0.0.1,10.0.0.2 eth");
        return Invocation.of("run", "-q", "-r", capture, Files.writeString(directory.resolve("q.gsql"), gsql))
                .err();
    }
}
