package io.tapscope.rts;

import static java.util.stream.Collectors.joining;

import io.tapscope.rts.RandomExpressions.Both;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded aggregations that have much in common: the same few fields, keys and aggregates, in many combinations. */
final class RandomAggregates {
    private static final List<Both> ADDRESSES = Stream.of(
                    "0.0.0.0",
                    "10.0.0.1",
                    "10.0.0.2",
                    "10.0.1.9",
                    "200.1.2.3",
                    "255.255.255.255",
                    "::",
                    "2001:db8::2",
                    "fe80::1",
                    "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff")
            .map(text -> new Both(
                    "'" + text + "'",
                    "'" + RandomPackets.key(InetAddress.ofLiteral(text).getAddress()) + "'"))
            .toList();

    /** Each with the start of the keys of its addresses. */
    private static final Map<String, String> NETWORKS = new TreeMap<>(Map.of(
            "0.0.0.0/0",
            "4",
            "10.0.0.0/8",
            "40a",
            "10.0.0.0/24",
            "40a0000",
            "10.0.1.0/24",
            "40a0001",
            "192.168.0.0/16",
            "4c0a8",
            "::/0",
            "6",
            "2001:db8::/32",
            "620010db8",
            "2001:db8::/48",
            "620010db80000",
            "::/120",
            "6" + "0".repeat(30)));

    private final SplittableRandom random;
    private final RandomExpressions expressions;

    RandomAggregates(SplittableRandom random) {
        this.random = random;
        expressions = new RandomExpressions(random);
    }

    /**
     * DuckDB's version reads the table {@code seen}.
     *
     * @param more a further condition
     * @param standing whether it needs a window
     */
    Both next(Both more, boolean standing) {
        List<String> keys = new ArrayList<>();
        if (standing || random.nextInt(5) > 0) {
            keys.add(expressions.pick(
                    "time / 60",
                    "time / 60",
                    "time / 7",
                    "time",
                    "time - time % 10",
                    "(time + 5) / 20",
                    "timestamp >> 34"));
        }
        keys.addAll(List.of(expressions
                .pick("", "", "", "srcIP", "srcIP,destPort", "destPort", "destPort,srcIP,vlan", "TCP_data", "time % 3")
                .split(",")));
        keys.remove("");
        List<Both> items = new ArrayList<>();
        keys.forEach(key ->
                items.add(new Both(key + " AS k" + items.size(), key.replace("/", "//") + " AS k" + items.size())));
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            items.add(
                    random.nextInt(4) == 0
                            ? expressions.aggregate()
                            : Both.same(expressions.pick(
                                    "count(*)",
                                    "sum(len)",
                                    "count(vlan)",
                                    "min(ttl)",
                                    "max(TCP_data)",
                                    "min(destIP)",
                                    "avg(len)")));
        }
        String names = IntStream.range(0, keys.size()).mapToObj(i -> "k" + i).collect(joining(", "));
        Both stream = List.of(
                        new Both("Packets", "true"), new Both("IP", "ipversion > 0"), new Both("TCP", "protocol = 6"))
                .get(random.nextInt(3));
        return Both.of(
                "SELECT $0 FROM $1 WHERE $2 AND $3" + (keys.isEmpty() ? "" : " GROUP BY " + names),
                "SELECT $0 FROM seen WHERE $1 AND $2 AND $3"
                        + (keys.isEmpty() ? "" : " GROUP BY " + names + " ORDER BY " + names),
                Both.join(items),
                stream,
                predicate(),
                more);
    }

    private Both predicate() {
        return switch (random.nextInt(6)) {
            case 0 -> Both.same("TRUE");
            case 1 -> Both.same("$0 AND $1", test(), expressions.condition(random.nextInt(2)));
            case 2 -> Both.same("$0 AND $1", test(), test());
            case 3 -> Both.same("($0 OR $1)", test(), test());
            default -> test();
        };
    }

    /** One that an index can answer. */
    private Both test() {
        String operator = expressions.pick(" = ", " <> ", " < ", " <= ", " > ", " >= ");
        Both number = Both.same(expressions.pick("len", "destPort", "srcPort", "vlan", "ttl", "sequence_number"));
        Both address = Both.same(expressions.pick("srcIP", "destIP"));
        String network = List.copyOf(NETWORKS.keySet()).get(random.nextInt(NETWORKS.size()));
        Both test = switch (random.nextInt(9)) {
            case 0 -> Both.same("$0" + operator + "$1", number, constant());
            case 1 -> Both.same("$1" + operator + "$0", number, constant());
            case 2 -> Both.same("$0 BETWEEN $1 AND $2", number, constant(), constant());
            case 3 ->
                Both.same(
                        expressions.pick("$0 IN ($1, $2)", "$0 IN ($1, $2, -3, 1, 2, 53, 60, 443, 65535)"),
                        number,
                        constant(),
                        constant());
            case 4 -> Both.same("$0" + operator + "$1", address, ADDRESSES.get(random.nextInt(ADDRESSES.size())));
            case 5, 6 -> Both.of("$0 IN '" + network + "'", "$0 LIKE '" + NETWORKS.get(network) + "%'", address);
            case 7 -> Both.same("$0 IS NULL", random.nextBoolean() ? number : address);
            default -> Both.same(expressions.pick("SYN", "ACK"));
        };
        return Both.same(random.nextInt(4) == 0 ? "(NOT ($0))" : "($0)", test);
    }

    private Both constant() {
        return Both.same(expressions.pick(
                "-2",
                "-1",
                "0",
                "1",
                "2",
                "53",
                "70",
                "80",
                "85",
                "443",
                "65535",
                "65536",
                "2147483648",
                "9223372036854775807"));
    }
}
