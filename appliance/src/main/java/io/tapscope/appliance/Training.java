package io.tapscope.appliance;

import static java.util.stream.Collectors.joining;

import io.tapscope.appliance.cli.CommandLine;
import io.tapscope.appliance.cli.Console;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The run from which the JVM makes its AOT cache. The cache holds the classes that this run loads, so it touches each
 * part of the language once. Any query works without it, only with a slower start. Each start pays for all that is in
 * it, so what few runs use, such as Parquet, stays out.
 */
final class Training {
    private static final List<String> QUERIES = List.of(
            "SELECT tb, srcIP, count(*) AS packets, sum(len) AS bytes FROM IP GROUP BY time/60 AS tb, srcIP",
            "SELECT count(*) FROM TCP WHERE SYN AND NOT ACK",
            "SELECT time/10, srcIP, destIP, protocol, srcPort, destPort, avg(len), min(ttl), last(flags)"
                    + " FROM IP GROUP BY 1, 2, 3, 4, 5, 6",
            "SELECT timestamp, srcMAC, vlan, destIP, inner_srcIP, hex(UDP_data)"
                    + " FROM UDP WHERE destPort IN (53, 123) OR len BETWEEN 1 AND 99",
            """
            DEFINE { query_name peers; } PARAM { least uint = 2; }
            SELECT tb, prefix(srcIP, 24, 48) AS net, count(DISTINCT destIP) AS n, count(*) FILTER (WHERE FIN) AS fins
            FROM TCP t WHERE t.srcIP IN '10.0.0.0/8' AND destIP <> '10.0.0.1'
            GROUP BY time/60 AS tb, net HAVING n >= $least;
            WITH top AS (SELECT * FROM peers ORDER BY n DESC LIMIT 10)
            SELECT DISTINCT tb, CASE WHEN fins > 1.5 THEN 'a' ELSE lower('b' || net) END, round(sqrt(n), 2) FROM top
            """,
            """
            SELECT S.timestamp, S.srcIP, A.timestamp - S.timestamp AS rtt FROM TCP S LEFT JOIN TCP A
            ON A.srcIP = S.destIP AND A.SYN AND A.timestamp BETWEEN S.timestamp AND S.timestamp + 1000 WHERE S.SYN
            """,
            "SELECT session_start, srcIP, count(*) FROM IP GROUP BY srcIP, SESSION(time, 30, 60)",
            "SELECT time, lag(len) OVER (PARTITION BY srcIP) FROM (SELECT * FROM TCP UNION ALL SELECT * FROM UDP)",
            "SELECT tb, GROUPING(ttl), median_of(len), approx_count_distinct(srcIP) FROM"
                    + " IP GROUP BY time/60 AS tb, ROLLUP(ttl)",
            "SELECT tb, top_k(srcIP, len, 3), entropy(ttl), relative_quantile(len, 0.9) FROM IP GROUP BY time/60 AS tb",
            "SELECT width_histogram(len, 9) FROM IP",
            "SELECT tb, running_sum(len) FROM IP GROUP BY time/60 AS tb CLOSING_WHEN count(*) = 0",
            "SELECT window_start, window_end, srcIP, count(*), sum(len) FROM TCP [RANGE 90 SECONDS SLIDE 1 MINUTE]"
                    + " GROUP BY srcIP",
            "SELECT srcIP, max(len) FROM TCP [PARTITION BY srcIP ROWS 9] GROUP BY srcIP",
            "SELECT time/60, qname, count(*) FROM DNS WHERE NOT qr GROUP BY 1, 2",
            "SELECT * FROM Flows",
            "SELECT * FROM HTTP",
            "SELECT sni, count(*) FROM TLS GROUP BY 1 ORDER BY 2 DESC LIMIT 9",
            "SELECT host, status FROM HTTP UNION ALL SELECT ja4, cipher FROM TLS"
                    + " UNION ALL SELECT sni, cipher FROM QUIC",
            "SELECT len FROM (SELECT * FROM TCP)"
                    + " WHERE TCP_data LIKE 'GET%' OR (len IS NULL AND regexp_matches(TCP_data, 'a+')) LIMIT 5");

    private Training() {}

    static int run(String capture, Console console) {
        CommandLine commands = new CommandLine(
                new Console(console.in(), OutputStream.nullOutputStream(), Console.Kind.PIPE, console.err(), false));
        List<String> formats = List.of("csv", "table", "csv", "json");
        int worst = commands.execute(List.of("fields"));
        for (int i = 0; i < QUERIES.size(); i++) {
            String format = formats.get(i % formats.size());
            worst |= commands.execute(List.of(
                    "run", "-r", capture, "--format", format, "--stats", capture + ".json", "-e", QUERIES.get(i)));
            worst |= commands.execute(List.of("explain", "-e", QUERIES.get(i)));
        }
        return worst | readText(capture, commands) | runTogether(capture, commands);
    }

    private static int runTogether(String capture, CommandLine commands) {
        String script = IntStream.range(1, 25)
                .mapToObj(i -> "SELECT window_end, count(*), sum(len) FROM IP [RANGE " + 9 * i + " SECONDS SLIDE " + i
                        + " SECONDS] WHERE "
                        + List.of("destPort = ", "len > ", "ttl BETWEEN 1 AND ", "srcIP IN '10.0.0.0/8' AND len < ")
                                .get(i % 4)
                        + 10 * i)
                .collect(joining(";"));
        return commands.execute(List.of("run", "-r", capture, "--out", capture + ".rows", "-e", script));
    }

    private static int readText(String capture, CommandLine commands) {
        try {
            Path schema = Files.writeString(
                    Path.of(capture + ".schema"), "STREAM F { uint time (increasing); ip a; string s; }");
            Path feed = Files.writeString(Path.of(capture + ".csv"), "time,a,s\n1,10.0.0.1,x\n2,::1,y\n");
            Files.writeString(Path.of(capture + ".prefixes"), "10.0.0.0/8|1\n");
            String name = Path.of(capture).getFileName().toString();
            return commands.execute(List.of(
                    "run",
                    "--schema",
                    schema.toString(),
                    "-r",
                    feed.toString(),
                    "--library",
                    String.valueOf(feed.toAbsolutePath().getParent()),
                    "-e",
                    "SELECT F.time/60, getlpmid(F.a, '" + name + ".prefixes'), count(T.s) FROM F JOIN '" + name
                            + ".csv' T ON T.a = F.a GROUP BY 1, 2"));
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }
}
