package io.tapscope.appliance;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.Fields;
import io.tapscope.registry.type.Type;
import io.tapscope.traffic.Frame;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded frames and seeded queries over their headers, most of which a program can run. */
public final class HeaderTraffic {
    private static final List<Field> FIELDS = Fields.columns().stream()
            .filter(field -> !field.needsWholeFrame() && !field.name().startsWith("time"))
            .toList();

    private final SplittableRandom random;

    public HeaderTraffic(long seed) {
        random = new SplittableRandom(seed);
    }

    /** A fifth are unusual, damaged or cut short. */
    public Frame frame() {
        Frame frame = Frame.payload(random.nextInt(3) * random.nextInt(300));
        int port = random.nextInt(3) == 0 ? random.nextInt(65_536) : new int[] {0, 53, 80, 443}[random.nextInt(4)];
        frame = switch (random.nextInt(8)) {
            case 0, 1, 2 -> frame.udp(random.nextInt(4), port);
            case 3 -> frame.icmp(random.nextInt(9), 0).as(new int[] {1, 58, 132, 47, 50, 51}[random.nextInt(6)]);
            default -> frame.tcp(random.nextInt(4), port, random.nextInt(256), random.nextInt(), random.nextInt(3));
        };
        frame = random.nextInt(3) == 0
                ? frame.ip(pick("2001:db8::1", "2001:db8:ffff::2", "fe80::1", "::"), pick("ff02::1", "2001:db8::1"))
                : frame.ip(pick("10.0.0.1", "10.0.1.9", "200.1.2.3", "0.0.0.0"), pick("10.0.0.1", "224.0.0.1"));
        frame = switch (random.nextInt(24)) {
            case 0, 1, 2, 3 -> frame.vlan(random.nextInt(3) << 13 | random.nextInt(3));
            case 4 -> frame.vlan(1).vlan(2);
            case 5 -> frame.vlan(3).as(0x88a8);
            case 6 -> frame.mpls(7);
            default -> frame;
        };
        frame = frame.ethernet();
        return switch (random.nextInt(12)) {
            case 0, 1 ->
                frame.patch(14 + random.nextInt(46), pick("00", "04", "20", "46", "ff", "0000", "0015", "002a"));
            case 2 -> Frame.payload(frame.bytes(30 + random.nextInt(50)));
            default -> frame;
        };
    }

    /** Its rows do not depend on the time, unless {@code window} does. */
    public String query(String window) {
        String head = "PARAM { p int = 53; a ip = '10.0.0.1'; } SELECT ";
        String from = " FROM " + pick("IP", "IP", "Packets", "TCP", "UDP", "IPV6")
                + (random.nextBoolean() ? "" : " WHERE " + condition(2));
        if (random.nextInt(8) == 0) {
            return head + "len, srcIP, TCP_data FROM TCP WHERE " + condition(2) + " ORDER BY 1, 2, 3";
        }
        List<String> keys =
                IntStream.range(0, random.nextInt(4)).mapToObj(i -> "k" + i).toList();
        String defined = keys.stream()
                .map(key -> ", " + any(random.nextInt(3)) + " AS " + key)
                .collect(joining());
        String named = keys.stream().map(key -> ", " + key).collect(joining());
        String aggregates =
                Stream.generate(this::aggregate).limit(1 + random.nextInt(4)).collect(joining(", "));
        boolean rolled = !keys.isEmpty() && random.nextInt(6) == 0;
        return head + "w" + named + ", " + aggregates + from + " GROUP BY " + window + " AS w"
                + (rolled ? ", ROLLUP(" + defined.substring(2) + ")" : defined);
    }

    private String aggregate() {
        String filter = random.nextInt(4) == 0 ? " FILTER (WHERE " + condition(1) + ")" : "";
        return switch (random.nextInt(7)) {
                    case 0 -> "count(*)";
                    case 1 -> "count(" + pick("", "DISTINCT ") + pick(integer(1), address(1)) + ")";
                    case 2 -> pick("min", "max", "bool_and", "bool_or") + "(" + condition(1) + ")";
                    case 3 -> pick("min", "max", "sum") + "(CAST(" + integer(1) + " AS ullong))";
                    default ->
                        pick("sum", "sum", "avg", "min", "max", "and_aggr", "or_aggr", "xor_aggr") + "(" + integer(2)
                                + ")";
                }
                + filter;
    }

    private String any(int depth) {
        return switch (random.nextInt(7)) {
            case 0 -> condition(depth);
            case 1 -> address(depth);
            case 2, 3 -> field(_ -> true);
            case 4 -> pick("is_private(srcIP)", "ttl / 2.0", "string(destPort)", "(srcIP & IP_VAL'255.0.0.0')");
            default -> integer(depth);
        };
    }

    private String integer(int depth) {
        if (depth == 0) {
            return switch (random.nextInt(6)) {
                case 0 -> pick("0", "1", "7", "(-3)", "64", "$p", "4000000000", "9223372036854775807");
                case 1 -> field(type -> type == Type.INT);
                default ->
                    pick("len", "ttl", "destPort", "vlan", "flags", "sequence_number", "data_length", "total_length");
            };
        }
        String a = integer(random.nextInt(depth));
        String b = integer(random.nextInt(depth));
        return switch (random.nextInt(8)) {
            case 0 -> pick("(-(", "(~(", "(abs(") + a + "))";
            case 1 -> "CASE WHEN " + condition(depth - 1) + " THEN " + a + pick("", " ELSE " + b) + " END";
            case 2 -> pick("coalesce(", "nullif(", "least(") + a + ", " + b + ")";
            case 3 -> pick("(" + condition(depth - 1) + " + 0)", "family(" + address(depth - 1) + ")", a);
            default -> "(" + a + " " + pick("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>") + " " + b + ")";
        };
    }

    private String condition(int depth) {
        if (depth == 0) {
            return pick(
                    field(type -> type == Type.BOOL),
                    "(len > 70)",
                    "(destPort = $p)",
                    "(vlan <> 1)",
                    "(srcMAC < destMAC)");
        }
        String compared = " " + pick("=", "<>", "<", "<=", ">", ">=") + " ";
        int less = depth - 1;
        return "("
                + switch (random.nextInt(9)) {
                    case 0, 1 -> condition(less) + pick(" AND ", " OR ", " AND NOT ", " = ") + condition(less);
                    case 2 -> "NOT " + condition(less);
                    case 3 -> address(less) + compared + address(less);
                    case 4 -> any(less) + pick(" IS NULL", " IS NOT NULL");
                    case 5 ->
                        integer(less)
                                + pick(" IN (-3, 0, 1, 2, 53, 60, 64, 443)", " NOT IN (1, 80)", " BETWEEN 2 AND 99");
                    case 6 -> address(less) + " IN ('10.0.0.0/24', '2001:db8::/48', '200.1.2.3')";
                    case 7 -> "CAST(" + integer(less) + " AS ullong)" + compared + integer(less);
                    default -> integer(less) + compared + integer(less);
                }
                + ")";
    }

    private String address(int depth) {
        if (depth == 0) {
            return pick("srcIP", "srcIP", "destIP", "$a", field(type -> type == Type.IP));
        }
        return random.nextBoolean()
                ? "prefix(" + address(depth - 1) + ", " + pick("24, 48", "0, 127", "9", "32, 64") + ")"
                : "least(" + address(depth - 1) + ", " + address(depth - 1) + ")";
    }

    private String field(Predicate<Type> wanted) {
        return '"'
                + pick(FIELDS.stream()
                        .filter(field -> wanted.test(field.column().type()))
                        .map(Field::name)
                        .toArray(String[]::new))
                + '"';
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
