package io.tapscope.bench;

import java.util.List;
import java.util.random.RandomGenerator;

/** Queries of many kinds, each with the parameter {@code least} and a condition that compiles to new code. */
final class SoakQueries {
    private static final List<String> FIELDS = List.of("srcPort", "destPort", "time % 7", "srcPort / 256");
    private static final List<String> OPERATORS = List.of("+", "-", "*", "|", "&");

    /** The condition takes the place of the question mark. */
    private static final List<String> KINDS = List.of(
            "SELECT time, srcIP, destIP, len AS bytes FROM UDP WHERE ?",
            "SELECT time, packet FROM TCP WHERE ?",
            "SELECT time, srcIP, sum(len) AS bytes FROM IP WHERE ? GROUP BY time, srcIP",
            "SELECT time, srcIP, count(*) AS n FROM IP WHERE ? GROUP BY time, srcIP ORDER BY n DESC LIMIT 5",
            "SELECT tb, count(DISTINCT srcIP) AS sources FROM IP WHERE ? GROUP BY time/(2 + $least) AS tb",
            "SELECT time, protocol, destPort, count(*) AS n FROM IP WHERE ? GROUP BY time, ROLLUP (protocol, destPort)",
            "SELECT time, approx_count_distinct(srcIP) AS n, median_of(len) AS m, entropy(srcIP) AS e FROM IP WHERE ?"
                    + " GROUP BY time",
            "SELECT time, heavy_prefixes(srcIP, len, 0.1) AS network FROM IP WHERE ? GROUP BY time",
            "SELECT window_end, destPort, count(*) AS n FROM IP [RANGE 4 SECONDS SLIDE 2 SECONDS] WHERE ?"
                    + " GROUP BY destPort",
            "SELECT RSTREAM window_end, count(*) AS n FROM TCP [ROWS 100 SLIDE 1 SECOND] WHERE ?",
            "SELECT session_end, srcIP, count(*) AS n FROM IP WHERE ? GROUP BY srcIP, SESSION(time, 1, 3)",
            "SELECT time, lag(len) OVER (PARTITION BY srcIP ORDER BY time WITHIN 2) AS previous FROM TCP WHERE ?",
            "SELECT S.time, S.srcIP FROM (SELECT * FROM TCP WHERE SYN AND ?) S ANTI JOIN TCP A"
                    + " ON A.destPort = S.srcPort AND A.time BETWEEN S.time AND S.time + 1",
            "SELECT time, len FROM TCP WHERE ? UNION ALL SELECT time, len FROM ICMP",
            "SELECT time, count(*) AS n FROM TCP WHERE ? AND TCP_data LIKE '%HTTP%' GROUP BY time",
            "SELECT * FROM Flows(IP, 1, 3) WHERE ?",
            "SELECT time, count(*) AS n FROM defrag(IP) WHERE ? GROUP BY time",
            "SELECT time, qname, count(*) AS n FROM DNS WHERE ? GROUP BY time, qname",
            "SELECT time, host, status FROM HTTP WHERE ?",
            "SELECT time, sni FROM TLS WHERE ? UNION ALL SELECT time, sni FROM QUIC",
            "WITH ports AS (SELECT time, destPort % 8 AS port, sqrt(count(*)) AS level FROM IP WHERE ?"
                    + " GROUP BY time, port) SELECT * FROM spirit(ports)",
            "DEFINE { priority low; } SELECT time, destIP, sum(len) AS bytes FROM IP WHERE ? GROUP BY time, destIP",
            "SELECT time, max(k) AS most FROM (SELECT time, k, k AS srcPort, k AS destPort FROM sources) WHERE ?"
                    + " GROUP BY time");

    private SoakQueries() {}

    static String text(long number, RandomGenerator random) {
        StringBuilder sum = new StringBuilder("$least");
        for (int term = random.nextInt(2, 6); term > 0; term--) {
            sum.insert(0, '(').append(' ').append(pick(OPERATORS, random)).append(' ');
            sum.append(pick(FIELDS, random)).append(')');
        }
        return "PARAM { least uint = 0; } " + pick(KINDS, random).replace("?", sum + " <> " + number);
    }

    /** A sink that can take this query's rows. */
    static String sink(String text, RandomGenerator random) {
        if (text.contains(" packet ")) {
            return "pcap:files,every=1s";
        }
        if (text.contains("FROM Flows")) {
            return "ipfix:collector";
        }
        if (text.contains("AS bytes FROM IP")) {
            return "prometheus";
        }
        return pick(
                List.of("csv:files,every=1s", "json:files,every=2s", "parquet:files,every=2s", "webhook:hook"), random);
    }

    private static String pick(List<String> choices, RandomGenerator random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
