package io.tapscope.rts;

import io.tapscope.rts.RandomExpressions.Both;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Seeded queries. DuckDB's version spells out the order of the rows, which GSQL gives by itself. */
final class RandomQueries {
    private final SplittableRandom random;
    private final RandomExpressions expressions;

    RandomQueries(SplittableRandom random) {
        this.random = random;
        expressions = new RandomExpressions(random);
    }

    /** {@code define} starts every statement of the GSQL. */
    Both next(String define) {
        Both query = switch (random.nextInt(8)) {
            case 0 -> selection();
            case 1 -> distinct();
            case 2, 3 -> stacked(define);
            default -> grouping();
        };
        return new Both(define + query.gsql(), query.duck());
    }

    private Both selection() {
        Both body = Both.same(
                "SELECT $0 FROM $1",
                list(1 + random.nextInt(15), "c", () -> expressions.any(random.nextInt(3))),
                source());
        String limit = expressions.pick("", "", " LIMIT 7", " LIMIT 300 OFFSET 280", " LIMIT 0");
        String order = expressions.pick("", "c0", "c0 DESC", "c0 NULLS FIRST", "time", "time DESC");
        return order.isEmpty()
                ? Both.of("$0" + limit, "$0 ORDER BY timestamp, pos" + limit, body)
                : Both.of("$0 ORDER BY " + order + limit, "$0 ORDER BY " + order + ", timestamp, pos" + limit, body);
    }

    private Both distinct() {
        return Both.of(
                "SELECT DISTINCT $0 FROM $1",
                "SELECT DISTINCT $0 FROM $1 ORDER BY ALL",
                keys(1 + random.nextInt(2)),
                source());
    }

    private Both grouping() {
        int count = random.nextInt(3);
        boolean windowed = random.nextInt(4) > 0;
        List<Both> items = new ArrayList<>();
        List<String> keys = new ArrayList<>();
        String window = "w";
        if (windowed) {
            String text = expressions.pick(
                    "time / 60",
                    "time / 7",
                    "time - time % 10",
                    "timestamp >> 34",
                    "(time + 5) / 20 * 3",
                    "100 - time / 30");
            items.add(new Both(text + " AS w", text.replace("/", "//") + " AS w"));
            window = text.startsWith("100") ? "w DESC" : "w";
            keys.add("w");
        }
        if (count > 0) {
            items.add(keys(count));
            IntStream.range(0, count).forEach(i -> keys.add("k" + i));
        }
        items.add(list(1 + random.nextInt(4), "a", expressions::aggregate));
        String groupBy = keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys);
        String having = expressions.pick("", "", " HAVING count(*) > 3", " HAVING a0 IS NOT NULL AND max(len) > 70");
        Both body = Both.same("SELECT $0 FROM $1" + groupBy + having, Both.join(items), source());
        String ties = String.join(", ", keys);
        if (keys.isEmpty() || random.nextBoolean()) {
            return Both.of("$0", keys.isEmpty() ? "$0" : "$0 ORDER BY " + ties.replace("w", window), body);
        }
        String order = expressions.pick("a0 DESC, ", "a0 NULLS FIRST, ", "");
        String clause = order.isEmpty() ? "" : " ORDER BY " + order.replace(", ", "");
        return Both.of(
                "$0" + clause + " LIMIT 3 OFFSET 1",
                "SELECT * FROM ($0) QUALIFY row_number() OVER (" + (windowed ? "PARTITION BY w" : "") + " ORDER BY "
                        + order + ties + ") BETWEEN 2 AND 4 ORDER BY " + (windowed ? window + ", " : "") + order + ties,
                body);
    }

    private Both stacked(String define) {
        Both inner = Both.of(
                "SELECT w, $0, sum(len) AS bytes, $1 AS a FROM $2 GROUP BY time / 10 AS w, k0",
                "SELECT time // 10 AS w, $0, sum(len)::BIGINT AS bytes, $1 AS a FROM $2 GROUP BY w, k0",
                keys(1),
                expressions.aggregate(),
                source());
        String items = "SELECT w / 6 AS m, count(DISTINCT k0), count(a), max(a), sum(bytes), last(bytes) FROM ";
        String rest = " WHERE bytes > 70 GROUP BY m";
        String duck = items.replace("/", "//")
                .replace("last(bytes)", "last(bytes ORDER BY w, k0)")
                .replace("sum(bytes)", "sum(bytes)::BIGINT");
        String gsql = expressions.pick(
                items + "($0) t" + rest,
                "WITH t AS ($0) " + items + "t" + rest,
                "DEFINE { query_name t; } $0; " + define + items + "t" + rest);
        return Both.of(gsql, duck + "($0)" + rest + " ORDER BY m", inner);
    }

    /** Never a window, which would change the order of the rows. */
    private Both keys(int count) {
        return list(count, "k", () -> Both.of("non_temporal($0)", "$0", expressions.any(random.nextInt(2))));
    }

    private Both source() {
        List<Both> streams = List.of(
                new Both("Packets", "true"),
                new Both("IP", "ipversion > 0"),
                new Both("IPV6", "ipversion = 6"),
                new Both("TCP", "protocol = 6"),
                new Both("UDP", "protocol = 17"));
        Both stream = streams.get(random.nextInt(streams.size()));
        return random.nextInt(3) == 0
                ? Both.of("$0", "p WHERE $0", stream)
                : Both.of(
                        expressions.pick("$0 WHERE $1", "(SELECT * FROM $0 WHERE $1)"),
                        "p WHERE $0 AND $1",
                        stream,
                        expressions.condition(random.nextInt(3)));
    }

    private static Both list(int count, String prefix, Supplier<Both> item) {
        return Both.join(IntStream.range(0, count)
                .mapToObj(i -> Both.same("$0 AS " + prefix + i, item.get()))
                .toList());
    }
}
