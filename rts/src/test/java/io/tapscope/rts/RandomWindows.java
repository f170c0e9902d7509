package io.tapscope.rts;

import io.tapscope.rts.RandomExpressions.Both;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded queries over time windows. DuckDB's version lists each row once for each of its windows. */
final class RandomWindows {
    private final SplittableRandom random;
    private final RandomExpressions expressions;
    private final Path table;
    private final int slide;

    RandomWindows(SplittableRandom random, Path table) {
        this.random = random;
        this.table = table;
        expressions = new RandomExpressions(random);
        slide = new int[] {1, 4, 7, 15, 60}[random.nextInt(5)];
    }

    Both next() {
        return switch (random.nextInt(12)) {
            case 0 -> selection();
            case 1 -> groupingSets();
            case 2, 3 -> changes();
            case 4, 5 -> join();
            case 6 -> table();
            case 7 -> stacked();
            default -> grouping();
        };
    }

    private Both selection() {
        Both body = Both.same("window_start, $0 AS c FROM $1 A WHERE $2", expressions.any(1), packets(), condition());
        return random.nextBoolean()
                ? Both.of("SELECT $0", "SELECT $0 ORDER BY window_end, timestamp, pos", body)
                : Both.of("SELECT DISTINCT $0", "SELECT DISTINCT $0 ORDER BY ALL", body);
    }

    private Both grouping() {
        Both key = Both.of("non_temporal($0)", "$0", expressions.any(random.nextInt(2)));
        String window = pick("", "window_end, ", "window_start, ");
        Both body = Both.of(
                "SELECT window_end, window_start, $0 AS k, $1 AS a, $2, $3 FROM $4 A WHERE $5 GROUP BY " + window
                        + "k$6",
                "SELECT window_end, window_start, $0 AS k, $1 AS a, $2, $3 FROM $4 A WHERE $5 GROUP BY 1, 2, k$6",
                key,
                expressions.aggregate(),
                expressions.aggregate(),
                random.nextInt(6) == 0 ? Both.same("max(window_end - time)") : expressions.aggregate(),
                packets(),
                condition(),
                Both.same(pick("", "", " HAVING count(*) > 2")));
        return random.nextInt(3) > 0
                ? Both.of("$0", "$0 ORDER BY 1, 3", body)
                : Both.of(
                        "$0 ORDER BY a DESC LIMIT 2",
                        "SELECT * FROM ($0) QUALIFY row_number() OVER (PARTITION BY window_end ORDER BY a DESC, k) <="
                                + " 2 ORDER BY window_end, a DESC, k",
                        body);
    }

    private Both groupingSets() {
        String select = "SELECT window_end, protocol, vlan, GROUPING(protocol, vlan), $0, $1 FROM $2 A GROUP BY ";
        String sets = pick("ROLLUP(protocol, vlan)", "CUBE(protocol, vlan)") + " ORDER BY 1, 2, 3, 4";
        return Both.of(
                select + sets,
                select + "window_end, " + sets,
                expressions.aggregate(),
                expressions.aggregate(),
                packets());
    }

    private Both changes() {
        String kind = pick("ISTREAM", "DSTREAM");
        String from = " FROM $0 A WHERE $1";
        Both[] parts = {packets(), condition(), expressions.aggregate()};
        String grouped = "window_end, srcIP AS x, $2 AS y" + from + " GROUP BY 1, 2";
        Both relation = switch (random.nextInt(4)) {
            case 0 -> Both.same("window_end, TCP_data AS x, vlan AS y" + from, parts);
            case 1 -> Both.same("DISTINCT window_end, srcIP AS x, vlan AS y" + from, parts);
            case 2 -> Both.same(grouped, parts);
            default ->
                Both.of(
                        grouped + " ORDER BY x LIMIT 3",
                        grouped + " QUALIFY row_number() OVER (PARTITION BY window_end ORDER BY x) <= 3",
                        parts);
        };
        return changes(kind, relation);
    }

    private Both changes(String kind, Both relation) {
        List<String> sides = List.of("SELECT * FROM r", "SELECT window_end + " + slide + ", x, y FROM r");
        return Both.of(
                pick("SELECT " + kind + " $0", kind + "(SELECT $0)"),
                "WITH r AS (SELECT $0) SELECT * FROM ("
                        + String.join(" EXCEPT ALL ", kind.equals("ISTREAM") ? sides : sides.reversed())
                        + ") ORDER BY ALL",
                relation);
    }

    private Both join() {
        String kind = pick("JOIN", "JOIN", "LEFT JOIN", "SEMI JOIN", "ANTI JOIN");
        String other = kind.matches("SEMI.*|ANTI.*") ? "A" : "B";
        String on = " A " + kind + " $1 B ON A.srcIP = B.destIP AND " + pick("A.ttl = B.ttl", "A.len < B.len - 9");
        Both from = Both.of("$0" + on, "$0" + on + " AND A.window_end = B.window_end", packets(), packets());
        return switch (random.nextInt(3)) {
            case 0 -> Both.same("SELECT A.window_end, A.timestamp, " + other + ".len FROM $0 ORDER BY 1, 2, 3", from);
            case 1 ->
                Both.same(
                        "SELECT A.window_start, A.vlan, count(*), max(" + other
                                + ".TCP_data) FROM $0 GROUP BY 1, 2 ORDER BY 1, 2",
                        from);
            default ->
                changes(
                        pick("ISTREAM", "DSTREAM"),
                        Both.same("A.window_end, A.srcIP AS x, " + other + ".len AS y FROM $0", from));
        };
    }

    private Both table() {
        String join = pick("JOIN", "LEFT JOIN") + " '" + table + "' T ON " + pick("T.port = destPort", "T.zone = vlan");
        return Both.same(
                "SELECT window_end, T.zone, count(*), max(label) FROM $0 A " + join + " GROUP BY 1, 2 ORDER BY 1, 2",
                packets());
    }

    /** A window over groups, and groups over that. */
    private Both stacked() {
        Both groups = Both.of(
                "(SELECT time / 5 * 5 AS t, srcIP, sum(len) AS bytes FROM IP GROUP BY 1, 2)",
                "(SELECT time // 5 * 5 AS time, srcIP, sum(len)::BIGINT AS bytes FROM p WHERE ipversion > 0 GROUP BY"
                        + " 1, 2)");
        String inner = "SELECT window_end, count(DISTINCT srcIP) AS n, max(bytes) AS most FROM $0 A GROUP BY 1";
        return Both.of(
                "SELECT window_end / 50, sum(n), min(most) FROM (" + inner + ") GROUP BY 1",
                "SELECT window_end // 50, sum(n)::BIGINT, min(most) FROM (" + inner + ") GROUP BY 1 ORDER BY 1",
                windowed(groups));
    }

    private Both condition() {
        return random.nextInt(8) == 0 ? Both.same("time >= window_end - 3") : expressions.condition(random.nextInt(2));
    }

    private Both packets() {
        return windowed(
                random.nextBoolean()
                        ? new Both("IP", "(FROM p WHERE ipversion > 0)")
                        : new Both("TCP", "(FROM p WHERE protocol = 6)"));
    }

    private Both windowed(Both source) {
        int range = random.nextInt(3) == 0 ? slide * (1 + random.nextInt(4)) : 1 + random.nextInt(4 * slide + 5);
        return Both.of(
                "$0 [RANGE " + range + " SECONDS"
                        + (slide == 1 ? "" : slide == 60 ? " SLIDE 1 MINUTE" : " SLIDE " + slide + " SECONDS") + "]",
                ("(SELECT *, window_end - %d AS window_start FROM (SELECT *, unnest(range((time // %d + 1) * %d, time"
                                + " + %d + 1, %d)) AS window_end FROM $0))")
                        .formatted(range, slide, slide, range, slide),
                source);
    }

    private String pick(String... choices) {
        return expressions.pick(choices);
    }
}
