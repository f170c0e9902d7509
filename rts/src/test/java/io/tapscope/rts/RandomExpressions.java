package io.tapscope.rts;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded expressions, each in GSQL and in DuckDB's SQL with the same meaning. */
final class RandomExpressions {
    /** One text in both languages. In a template, {@code $0} stands for the first part. */
    record Both(String gsql, String duck) {
        static Both same(String text) {
            return new Both(text, text);
        }

        static Both of(String gsql, String duck, Both... parts) {
            for (int i = 0; i < parts.length; i++) {
                gsql = gsql.replace("$" + i, parts[i].gsql);
                duck = duck.replace("$" + i, parts[i].duck);
            }
            return new Both(gsql, duck);
        }

        static Both same(String template, Both... parts) {
            return of(template, template, parts);
        }

        static Both join(List<Both> parts) {
            return new Both(
                    parts.stream().map(Both::gsql).collect(joining(", ")),
                    parts.stream().map(Both::duck).collect(joining(", ")));
        }
    }

    private final SplittableRandom random;

    RandomExpressions(SplittableRandom random) {
        this.random = random;
    }

    Both any(int depth) {
        return switch (random.nextInt(8)) {
            case 0 -> condition(depth);
            case 1, 2 -> address(depth);
            case 3 -> string(depth);
            case 4 -> real(depth);
            default -> integer(depth);
        };
    }

    Both integer(int depth) {
        if (depth == 0) {
            return random.nextInt(4) == 0
                    ? Both.of(
                            "$0",
                            "$0::BIGINT",
                            Both.same(
                                    pick("(0)", "(1)", "(7)", "(-3)", "(60)", "(4000000000)", "(9223372036854775807)")))
                    : Both.same(pick(
                            "len",
                            "ttl",
                            "srcPort",
                            "destPort",
                            "vlan",
                            "flags",
                            "sequence_number",
                            "data_length",
                            "time",
                            "timestamp"));
        }
        Both a = integer(random.nextInt(depth));
        Both b = integer(random.nextInt(depth));
        String operator = pick("+", "-", "*");
        return switch (random.nextInt(12)) {
            case 0, 1, 2 ->
                Both.of("($0 " + operator + " $1)", "TRY_CAST($0::HUGEINT " + operator + " $1 AS BIGINT)", a, b);
            case 3 -> Both.of("($0 / $1)", "TRY_CAST($0::HUGEINT // nullif($1, 0) AS BIGINT)", a, b);
            case 4 -> Both.of("($0 % $1)", "($0::HUGEINT % nullif($1, 0))::BIGINT", a, b);
            case 5 -> Both.same(pick("($0 & $1)", "($0 | $1)", "($0 >> 3)", "(~($0))"), a, b);
            case 6 -> Both.of("($0 ^ $1)", "xor($0, $1)", a, b);
            case 7 ->
                Both.same(
                        pick(
                                "CASE WHEN $2 THEN $0 ELSE $1 END",
                                "CASE WHEN $2 THEN $0 END",
                                "CASE $0 WHEN 0 THEN $1 WHEN 80 THEN 2 END"),
                        a,
                        b,
                        condition(depth - 1));
            case 8 ->
                Both.same(pick("coalesce($0, $1)", "nullif($0, $1)", "least($0, $1, 70)", "greatest($0, $1)"), a, b);
            case 9 -> Both.same(pick("length($0)", "strpos($0, 'a')", "strpos($0, 'abd')"), string(depth - 1));
            case 10 -> Both.of("($0 + 0)", "$0::BIGINT", condition(depth - 1));
            default -> Both.of("abs($0)", "TRY_CAST(abs($0::HUGEINT) AS BIGINT)", a);
        };
    }

    /** Quarters add up exactly in any order. */
    Both real(int depth) {
        return Both.of("(($0 % 1000 - 300) / 4.0)", "(($0 % 1000 - 300)::DOUBLE / 4)", integer(depth));
    }

    Both condition(int depth) {
        if (depth == 0) {
            return Both.same(pick("SYN", "ACK", "(vlan = 1)", "(len > 70)", "(protocol = 17)", "(destPort <> 80)"));
        }
        int less = depth - 1;
        String comparison = "($0 " + pick("=", "<>", "<", "<=", ">", ">=") + " $1)";
        return switch (random.nextInt(13)) {
            case 0, 1 ->
                Both.same(
                        pick(
                                "($0 AND $1)",
                                "($0 OR $1)",
                                "(NOT ($0 AND $1))",
                                "($0 AND $1 OR $0 AND $2)",
                                "($0 AND $1 OR $2)"),
                        condition(less),
                        condition(less),
                        condition(less));
            case 2 -> Both.same("(NOT $0)", condition(less));
            case 3, 4 -> Both.same(comparison, integer(less), integer(less));
            case 5 -> Both.same(comparison, address(less), address(less));
            case 6 -> Both.same(comparison, string(less), string(less));
            case 7 -> Both.same(comparison, real(less), real(less));
            case 8 -> Both.same(pick("($0 IS NULL)", "($0 IS NOT NULL)"), any(less));
            case 9 ->
                Both.same(
                        pick(
                                "($0 BETWEEN 2 AND $1)",
                                "($0 IN (80, $1))",
                                "($0 NOT IN (1, NULL))",
                                "($0 IN (-3, 0, 1, 2, 53, 60, 85, 443))"),
                        integer(less),
                        integer(less));
            case 10 ->
                Both.of(
                        "($0 IN ('10.0.0.0/24', '2001:db8::/48'))",
                        "($0 LIKE '40a0000%' OR $0 LIKE '620010db80000%')",
                        address(less));
            case 11 ->
                Both.same(
                        pick(
                                "($0 LIKE 'GET%')",
                                "($0 NOT LIKE '%a_c%d%')", "($0 ILIKE 'p%G')", "regexp_matches($0, '^[A-Z]+ /a|g$')"),
                        string(less));
            default ->
                Both.same(
                        pick(
                                "contains($0, $1)",
                                "starts_with($0, $1)",
                                "ends_with($0, $1)",
                                "($0 IN ('a', 'ping', '', 'b', 'c', 'GET /a', 'd'))"),
                        string(less),
                        string(less));
        };
    }

    Both address(int depth) {
        if (depth == 0) {
            return random.nextInt(5) == 0
                    ? new Both("IP_VAL'10.0.0.2'", "'40a000002'")
                    : Both.same(pick("srcIP", "destIP"));
        }
        Both a = address(depth - 1);
        return random.nextBoolean()
                ? Both.of("prefix($0, 24, 32)", "rpad(substr($0, 1, if($0 LIKE '4%', 7, 9)), length($0)::INT, '0')", a)
                : Both.same(
                        pick("least($0, $1)", "CASE WHEN $2 THEN $0 ELSE $1 END"),
                        a,
                        address(depth - 1),
                        condition(depth - 1));
    }

    Both string(int depth) {
        if (depth == 0) {
            return Both.same(pick("TCP_data", "TCP_data", "TCP_data", "'ping'", "'a'", "''"));
        }
        String template = pick(
                "lower($0)",
                "upper($0)",
                "substr($0, 2, 5)",
                "substr($0, 4)",
                "($0 || $1)",
                "concat($0, '-', $2)",
                "replace($0, 'ab', $1)",
                "split_part($0, ' ', 2)",
                "trim($0)",
                "coalesce($0, $1)",
                "CAST($2 AS text)");
        return Both.same(template, string(depth - 1), string(depth - 1), integer(depth - 1));
    }

    Both aggregate() {
        Both filter = random.nextInt(4) == 0 ? condition(1) : null;
        Both tail = filter == null ? Both.same("") : Both.same(" FILTER (WHERE $0)", filter);
        Both known = filter == null ? Both.same("") : Both.same(" AND $0", filter);
        String distinct = pick("", "", "DISTINCT ");
        String bits = pick("and", "or", "xor");
        return switch (random.nextInt(10)) {
            case 0 -> Both.same("count(*)$0", tail);
            case 1, 2 -> Both.same("count(" + pick("", "DISTINCT ", "DISTINCT ") + "$0)$1", any(1), tail);
            case 3, 4 ->
                Both.of(
                        "sum(" + distinct + "$0)$1",
                        "TRY_CAST(sum(" + distinct + "$0)$1 AS BIGINT)",
                        integer(random.nextInt(3)),
                        tail);
            case 5 ->
                Both.of(
                        "avg(" + distinct + "$0)$1",
                        "sum(" + distinct + "$0)$1::DOUBLE / count(" + distinct + "$0)$1",
                        random.nextBoolean() ? real(1) : Both.same("($0 % 9999)", integer(1)),
                        tail);
            case 6, 7 -> Both.same(pick("min", "max") + "($0)$1", any(random.nextInt(2)), tail);
            case 8 -> Both.of(bits + "_aggr($0)$1", "bit_" + bits + "($0)$1", integer(1), tail);
            default -> {
                String end = pick("first", "last");
                yield Both.of(
                        end + "($0)$1",
                        end + "($0 ORDER BY timestamp, pos) FILTER (WHERE $0 IS NOT NULL$2)",
                        any(0),
                        tail,
                        known);
            }
        };
    }

    String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
