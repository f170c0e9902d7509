package io.tapscope.rts;

import io.tapscope.rts.RandomExpressions.Both;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/** Seeded joins, unions, grouping sets, grouping variables, sessions and lags, with what they mean in DuckDB's SQL. */
final class RandomOperators {
    private static final String COLUMNS = "timestamp, time, srcIP, destIP, srcPort, destPort, len, ttl, vlan, TCP_data";

    private final SplittableRandom random;
    private final RandomExpressions expressions;

    RandomOperators(SplittableRandom random) {
        this.random = random;
        expressions = new RandomExpressions(random);
    }

    Both next() {
        return switch (random.nextInt(14)) {
            case 0, 1, 2 -> join();
            case 3 -> joinAndAggregate();
            case 4 -> threeInputs();
            case 5 -> table();
            case 6 -> union();
            case 7, 8 -> groupingSets();
            case 9, 10 -> variables();
            case 11 -> sessions();
            case 12 -> lag();
            default -> everyWindow();
        };
    }

    private Both join() {
        String kind = pick("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "SEMI JOIN", "ANTI JOIN");
        String select = kind.matches("SEMI.*|ANTI.*")
                ? "A.timestamp, A.len, A.TCP_data"
                : "A.timestamp, B.time, A.srcIP, B.len, B.TCP_data, coalesce(A.vlan, B.vlan)";
        String where =
                pick("", "", " WHERE A.len > 60", select.contains("B.") ? " WHERE B.ttl IS NULL OR A.ttl > 1" : "");
        return both(
                "SELECT " + select + " FROM $0 A " + kind + " $1 B ON " + condition("A", "B") + where,
                input(),
                input());
    }

    private Both joinAndAggregate() {
        String key = pick("A.time / 20", "B.time / 20", "B.timestamp / 7000000000", "A.time / 9 + B.time / 9");
        return both(
                "SELECT " + key
                        + " AS w, A.time / 50 AS v, B.ttl, count(*), CAST(sum(A.len + B.len) AS"
                        + " BIGINT), count(DISTINCT A.srcIP) FROM $0 A "
                        + pick("JOIN", "JOIN", "LEFT JOIN") + " $1 B ON " + condition("A", "B") + " GROUP BY 1, "
                        + pick("2, ", "2, A.destPort, ") + "3",
                input(),
                input());
    }

    private Both threeInputs() {
        String from = pick(
                "$0 A, $1 B, $2 C WHERE " + condition("A", "C") + " AND " + condition("C", "B"),
                "$0 A JOIN $1 B ON " + condition("A", "B") + pick(" JOIN", " LEFT JOIN") + " $2 C ON "
                        + condition("B", "C"));
        return both(
                "SELECT B.time / 30 AS w, count(*), max(C.len), min(A.timestamp) FROM " + from + " GROUP BY 1",
                input(),
                input(),
                input());
    }

    /** The file is named by {@code @table}, and has a row for some ports and two for one zone. */
    private Both table() {
        String kind = pick("JOIN", "LEFT JOIN", "SEMI JOIN", "ANTI JOIN", "RIGHT JOIN", "FULL JOIN");
        String on = pick(
                "T.port = A.destPort",
                "T.port = A.srcPort AND T.zone < A.len - 58",
                "T.zone = A.vlan",
                "A.srcPort BETWEEN T.zone AND T.port",
                "T.port = A.destPort AND T.label <> 'web'");
        String select = kind.matches("SEMI.*|ANTI.*") ? "A.timestamp, A.len" : "A.timestamp, T.label, T.zone + 1";
        return both("SELECT " + select + " FROM $0 A " + kind + " '@table' T ON " + on, input());
    }

    private Both union() {
        String member = pick(
                "SELECT time, srcIP, len FROM $ x",
                "SELECT time / 10 * 10 AS t, srcIP, count(*) AS len FROM $ x GROUP BY 1, 2");
        String other = pick(
                "SELECT time - 3, destIP, vlan FROM $1 y",
                "SELECT time, srcIP, len FROM $1 y",
                "SELECT time / 7 * 7, NULL, max(len) FROM $1 y GROUP BY 1");
        String union = member.replace("$", "$0") + pick(" UNION ALL ", " UNION ") + other;
        String name = member.contains(" AS t") ? "t" : "time";
        return both(
                pick(
                        union,
                        "SELECT " + name + " / 30 AS w, count(*), count(srcIP), max(len) FROM (" + union
                                + ") u GROUP BY 1"),
                input(),
                input());
    }

    private Both groupingSets() {
        String sets = pick(
                "ROLLUP(srcIP, vlan)",
                "CUBE(srcIP, vlan)",
                "GROUPING SETS ((srcIP, vlan), (vlan), ())",
                "srcIP, ROLLUP(vlan)",
                "ROLLUP((srcIP, vlan))",
                "GROUPING SETS (srcIP, vlan, srcIP)");
        boolean windowed = random.nextBoolean();
        return Both.same(
                "SELECT " + (windowed ? "time - time % 40, " : "")
                        + "srcIP, vlan, GROUPING(srcIP, vlan), $0, $1 FROM $2 GROUP BY "
                        + (windowed ? "time - time % 40, " : "") + sets,
                expressions.aggregate(),
                expressions.aggregate(),
                Both.of("IP WHERE $0", "p WHERE ipversion > 0 AND $0", expressions.condition(1)));
    }

    private Both variables() {
        String x = pick(
                        "X.time / 10 + 1 = tb",
                        "X.time BETWEEN tb * 10 - 5 AND tb * 10 + 3",
                        "X.time / 10 = tb AND X.len > 60",
                        "X.time > tb * 10 AND X.ttl = 1")
                + pick(" AND X.srcIP = srcIP", " AND X.destIP = srcIP", " AND X.srcIP <> srcIP");
        String y = pick(
                        "Y.time >= tb * 10 AND Y.time <= min(X.time)",
                        "Y.time / 10 = tb AND Y.len > avg(X.len)",
                        "Y.time / 10 + 2 = tb")
                + " AND Y.srcIP = srcIP";
        String total = pick("max(Y.TCP_data)", "count(DISTINCT Y.len)", "CAST(sum(Y.len + tb) AS BIGINT)");
        UnaryOperator<String> correlated = text -> text.replaceAll("(?<![.\\w])(srcIP|tb)", "g.$1")
                .replace("min(X.time)", "g.earliest")
                .replace("avg(X.len)", "g.mean")
                .replace("/", "//");
        String ofX = " FROM r X WHERE " + correlated.apply(x) + ")";
        Both rows = input();
        return new Both(
                "SELECT tb, srcIP, count(*), count(X), " + total + " FROM " + rows.gsql()
                        + " WHERE len < 90 GROUP BY time / 10 AS tb, srcIP : X, Y SUCH THAT " + x + ", " + y,
                "WITH r AS " + rows.duck() + " SELECT tb, srcIP, n, nx, (SELECT " + correlated.apply(total)
                        + " FROM r Y WHERE " + correlated.apply(y) + ") FROM (SELECT *, (SELECT count(*)" + ofX
                        + " AS nx, (SELECT min(X.time)" + ofX + " AS earliest, (SELECT avg(X.len)" + ofX
                        + " AS mean FROM (SELECT time // 10 AS tb, srcIP, count(*) AS n FROM"
                        + " r WHERE len < 90 GROUP BY ALL) g) g");
    }

    /** DuckDB walks each key's times one by one. */
    private Both sessions() {
        int idle = random.nextInt(8);
        int active = random.nextBoolean() ? 1 + random.nextInt(20) : 1000;
        String results = "srcIP, count(*), max(TCP_data), count(DISTINCT len)";
        Both rows = input();
        return new Both(
                "SELECT session_start, session_end, " + results + " FROM " + rows.gsql()
                        + " GROUP BY srcIP, SESSION(time, " + idle + (active == 1000 ? ")" : ", " + active + ")"),
                "WITH RECURSIVE r AS " + rows.duck()
                        + ", t AS (SELECT *, row_number() OVER (PARTITION BY srcIP ORDER BY time) AS"
                        + " n FROM (SELECT DISTINCT srcIP, time FROM r)),"
                        + " s AS (SELECT *, time AS opened FROM t WHERE n = 1 UNION ALL"
                        + " SELECT t.*, if(t.time - s.time > "
                        + idle + " OR t.time - opened >= " + active
                        + ", t.time, opened) FROM s JOIN t ON t.srcIP = s.srcIP AND t.n ="
                        + " s.n + 1) SELECT opened, max(time), "
                        + results + " FROM r JOIN s USING (srcIP, time) GROUP BY srcIP, opened");
    }

    private Both lag() {
        String call = pick("lag(len)", "lag(TCP_data)", "lag(vlan, 2)", "lag(vlan, 3, -1)", "lag(destIP)");
        String keys =
                pick("", "PARTITION BY srcIP", "PARTITION BY vlan, TCP_data", "PARTITION BY srcIP, time - time % 10");
        String over = " OVER (" + keys + " ORDER BY timestamp, pos)";
        boolean forgets = !call.contains(",") && random.nextBoolean();
        return Both.of(
                "SELECT timestamp, " + call + " OVER (" + keys + (forgets ? " ORDER BY time WITHIN 2" : "")
                        + ") FROM $0",
                "SELECT timestamp, if(" + (forgets ? "time - lag(time)" + over + " <= 2" : "true") + ", " + call + over
                        + ", NULL) FROM $0",
                input());
    }

    private Both everyWindow() {
        String windows = "(SELECT unnest(range(min(time) // 2, max(time) // 2 + 1)) AS tb FROM p) w";
        String filter = " WHERE srcPort = " + random.nextInt(5) + " AND len > 60";
        if (random.nextBoolean()) {
            return new Both(
                    "DEFINE { empty_windows true; } SELECT tb, count(*), count(DISTINCT srcIP), max(len) FROM Packets"
                            + filter + " GROUP BY time / 2 AS tb",
                    "SELECT tb, count(len), count(DISTINCT srcIP), max(len) FROM " + windows + " LEFT JOIN (FROM p"
                            + filter + ") ON time // 2 = tb GROUP BY tb");
        }
        return new Both(
                "SELECT tb, ttl, count(*), running_sum(len), last(len) FROM Packets" + filter
                        + " GROUP BY time / 2 AS tb, ttl CLOSING_WHEN FALSE",
                "SELECT tb, ttl, count(*) FILTER (time // 2 = tb), sum(len)::BIGINT,"
                        + " last(len ORDER BY timestamp, pos) FROM "
                        + windows + " JOIN (FROM p" + filter + ") ON time // 2 <= tb GROUP BY tb, ttl");
    }

    private String condition(String a, String b) {
        String window = pick(
                "B.timestamp BETWEEN A.timestamp AND A.timestamp + 1500000000",
                "A.time / 5 = B.time / 5",
                "B.time >= A.time - 2 AND B.time < A.time + 1",
                "abs(A.timestamp - B.timestamp) <= 700000000",
                "B.time - A.time BETWEEN 3 AND 4",
                "A.time = B.time + 6",
                "A.srcPort = B.srcPort AND A.len = B.len AND A.destIP = B.destIP");
        String key = pick(
                " AND A.srcIP = B.destIP",
                " AND A.vlan = B.vlan",
                " AND A.TCP_data = B.TCP_data",
                " AND A.ttl = B.ttl AND A.destPort = B.destPort",
                " AND A.len < B.len");
        return (window + key + pick("", "", " AND A.len > 58", " AND B.ttl > 1", " AND A.len + B.len > 130"))
                .replace("A.", "\0")
                .replace("B.", b + ".")
                .replace("\0", a + ".");
    }

    private Both input() {
        return Both.of(
                "(SELECT " + COLUMNS + " FROM IP WHERE $0)",
                "(SELECT pos, " + COLUMNS + " FROM p WHERE ipversion > 0 AND $0)",
                Both.same(pick("len > 0", "protocol = 6", "ttl > 1", "srcPort < 5", "ipversion = 4")));
    }

    private static Both both(String text, Both... parts) {
        return Both.of(text, text.replace(" / ", " // "), parts);
    }

    private String pick(String... choices) {
        return expressions.pick(choices);
    }
}
