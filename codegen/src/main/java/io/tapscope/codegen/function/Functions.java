package io.tapscope.codegen.function;

import static io.tapscope.codegen.function.ScalarFunction.Form.FALLIBLE;
import static io.tapscope.codegen.function.ScalarFunction.Form.LANES;
import static io.tapscope.codegen.function.ScalarFunction.Form.PARTIAL;
import static io.tapscope.codegen.function.ScalarFunction.Form.PLAIN;
import static io.tapscope.registry.type.Type.BOOL;
import static io.tapscope.registry.type.Type.FLOAT;
import static io.tapscope.registry.type.Type.INT;
import static io.tapscope.registry.type.Type.IP;
import static io.tapscope.registry.type.Type.MAC;
import static io.tapscope.registry.type.Type.STRING;
import static io.tapscope.registry.type.Type.ULLONG;

import io.tapscope.codegen.function.ScalarFunction.Form;
import io.tapscope.codegen.function.ScalarFunction.Preparer;
import io.tapscope.highlevel.sampling.Supergroup;
import io.tapscope.highlevel.synopsis.Fingerprints;
import io.tapscope.highlevel.synopsis.LinearSketch;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one table of scalar functions and operators. All of them can run on a capture thread. A name with a capital or a
 * space cannot be written in a query, and is the compiler's own.
 */
public final class Functions {
    private static final Map<String, List<ScalarFunction>> BY_NAME = new LinkedHashMap<>();
    private static final Map<String, String> ALIASES = Map.ofEntries(
            Map.entry("uint", "int"),
            Map.entry("llong", "int"),
            Map.entry("ceiling", "ceil"),
            Map.entry("power", "pow"),
            Map.entry("log", "ln"),
            Map.entry("substring", "substr"),
            Map.entry("to_hex_string", "hex"),
            Map.entry("str_exists_substr", "contains"),
            Map.entry("strtoi_c", "strtoi"),
            Map.entry("strtoip_c", "strtoip"),
            Map.entry("to_llong", "int"),
            Map.entry("ssfinal_clean", "ssclean_with"),
            Map.entry("regexp_like", "regexp_matches"));

    static {
        arithmetic();
        bits();
        conversions();
        maths();
        addresses();
        strings();
        patterns();
        bytes();
        sampling();
        sketches();
    }

    private Functions() {}

    /** The overloads, in order of preference; none if there is no such function. */
    public static List<ScalarFunction> overloads(String name) {
        return BY_NAME.getOrDefault(ALIASES.getOrDefault(name, name), List.of());
    }

    public static @Nullable ScalarFunction find(String name, List<Type> parameters) {
        for (ScalarFunction function : overloads(name)) {
            if (function.parameters().equals(parameters)) {
                return function;
            }
        }
        return null;
    }

    /** The names that a query can call. */
    public static List<String> names() {
        return Stream.concat(
                        BY_NAME.keySet().stream(), ALIASES.keySet().stream().sorted())
                .filter(name -> name.matches("[a-z0-9_]+"))
                .toList();
    }

    private static void arithmetic() {
        List<String> methods = List.of("add", "subtract", "multiply", "divide", "remainder");
        for (int i = 0; i < methods.size(); i++) {
            String symbol = "+-*/%".substring(i, i + 1);
            String method = "Arithmetic." + methods.get(i);
            add(symbol, INT, FALLIBLE, 2, method + "(e, $0, $1)", INT, INT);
            add(symbol, ULLONG, FALLIBLE, 2, method + "Unsigned(e, $0, $1)", ULLONG, ULLONG);
            add(
                    symbol,
                    FLOAT,
                    FALLIBLE,
                    2,
                    i < 3 ? "e.real($0 " + symbol + " $1)" : method + "(e, $0, $1)",
                    FLOAT,
                    FLOAT);
        }
        for (Type type : List.of(INT, ULLONG, FLOAT)) {
            add("+", type, PLAIN, 1, "$0", type);
        }
        add("-", INT, FALLIBLE, 2, "Arithmetic.subtract(e, 0L, $0)", INT);
        add("-", INT, FALLIBLE, 2, "Arithmetic.negateUnsigned(e, $0)", ULLONG);
        add("-", FLOAT, PLAIN, 1, "0.0 - $0", FLOAT);
        add("!", BOOL, PLAIN, 1, "Bits.isZero($0)", INT);
        add("Narrow sum", INT, FALLIBLE, 1, "Arithmetic.notNegative(e, $0)", INT);
        add("Wide sum", INT, FALLIBLE, 1, "Arithmetic.narrow(e, $0, $1, $0 >> 63)", INT, INT);
        add("Wide sum", ULLONG, FALLIBLE, 1, "Arithmetic.narrow(e, $0, $1, 0L)", ULLONG, INT);
        add("Wide float", FLOAT, PLAIN, 1, "Arithmetic.toFloat($0, $1)", INT, INT);
        add("Wide float", FLOAT, PLAIN, 1, "Arithmetic.toFloat($0, $1)", ULLONG, INT);
        add("High half", INT, PLAIN, 1, "$0 >> 63", INT);
        add("High half", INT, PLAIN, 1, "0L", ULLONG);
        add("Finite", FLOAT, FALLIBLE, 1, "e.real($0)", FLOAT);
    }

    private static void bits() {
        for (String symbol : List.of("&", "|", "^")) {
            for (Type type : List.of(INT, BOOL, ULLONG, MAC)) {
                add(symbol, type, PLAIN, 1, "$0 " + symbol + " $1", type, type);
            }
        }
        add("&", IP, FALLIBLE, 2, "Addresses.and(e, $0, $1)", IP, IP);
        add("|", IP, FALLIBLE, 2, "Addresses.or(e, $0, $1)", IP, IP);
        add("~", INT, PLAIN, 1, "~$0", INT);
        add("~", ULLONG, PLAIN, 1, "~$0", ULLONG);
        add("<<", INT, FALLIBLE, 2, "Arithmetic.shiftLeft(e, $0, $1)", INT, INT);
        add("<<", ULLONG, FALLIBLE, 2, "Arithmetic.shiftLeftUnsigned(e, $0, $1)", ULLONG, INT);
        add(">>", INT, FALLIBLE, 2, "Arithmetic.shiftRight(e, $0, $1)", INT, INT);
        add(">>", ULLONG, FALLIBLE, 2, "Arithmetic.shiftRightUnsigned(e, $0, $1)", ULLONG, INT);
        add("bit_count", INT, PLAIN, 1, "(long) Long.bitCount($0)", INT);
        add("bit_count", INT, PLAIN, 1, "(long) Long.bitCount($0)", ULLONG);
    }

    /** A conversion has the name of its result type. */
    private static void conversions() {
        for (Type type : Type.values()) {
            Form form = type.lanes() == 1 ? PLAIN : LANES;
            String same = type == IP ? "e.address($0)" : type == STRING ? "e.string($0)" : "$0";
            add(type.toString(), type, form, 1, same, type);
            add("non_temporal", type, form, 1, same, type);
        }
        add("bool", BOOL, PLAIN, 1, "Bits.isZero($0) ^ 1L", INT);
        add("bool", BOOL, PLAIN, 1, "Bits.isZero($0) ^ 1L", ULLONG);
        add("bool", BOOL, PLAIN, 1, "$0 != 0.0 ? 1L : 0L", FLOAT);
        for (Type type : List.of(BOOL, ULLONG, FLOAT, MAC)) {
            add(type.toString(), type, FALLIBLE, 500, "Strings.parse(e, Type." + type.name() + ", $0)", STRING);
        }
        add("int", INT, PLAIN, 1, "$0", BOOL);
        add("int", INT, FALLIBLE, 1, "Arithmetic.notNegative(e, $0)", ULLONG);
        add("int", INT, FALLIBLE, 2, "Arithmetic.toInteger(e, $0)", FLOAT);
        add("int", INT, FALLIBLE, 2, "Addresses.toInteger(e, $0)", IP);
        add("int", INT, PLAIN, 1, "$0", MAC);
        add("int", INT, FALLIBLE, 10, "Strings.toInteger(e, $0)", STRING);
        add("ullong", ULLONG, PLAIN, 1, "$0", BOOL);
        add("ullong", ULLONG, FALLIBLE, 1, "Arithmetic.notNegative(e, $0)", INT);
        add("ullong", ULLONG, FALLIBLE, 2, "Arithmetic.toUnsigned(e, $0)", FLOAT);
        add("float", FLOAT, PLAIN, 1, "(double) $0", BOOL);
        add("float", FLOAT, PLAIN, 1, "(double) $0", INT);
        add("float", FLOAT, PLAIN, 1, "Arithmetic.toFloat($0, 0L)", ULLONG);
        add("ip", IP, FALLIBLE, 2, "Addresses.fromInteger(e, $0)", INT);
        add("ip", IP, FALLIBLE, 500, "Addresses.parse(e, $0)", STRING);
        add("string", STRING, LANES, 20, "Strings.of(e, Type.BOOL, $0)", BOOL);
        add("string", STRING, LANES, 20, "Strings.of(e, Type.INT, $0)", INT);
        add("string", STRING, LANES, 20, "Strings.of(e, Type.ULLONG, $0)", ULLONG);
        add("string", STRING, LANES, 80, "Strings.of(e, Type.FLOAT, Double.doubleToRawLongBits($0))", FLOAT);
        add("string", STRING, LANES, 20, "Strings.of(e, Type.MAC, $0)", MAC);
        add("string", STRING, LANES, 20, "Addresses.text(e, $0)", IP);
        add("strtoi", INT, PARTIAL, 10, "Strings.toInteger(e, $0)", STRING);
        add("strtoip", IP, PARTIAL, 500, "Addresses.parse(e, $0)", STRING);
    }

    private static void maths() {
        for (String name : List.of("sqrt", "exp", "log10", "sin", "cos", "tan", "asin", "acos", "atan")) {
            add(name, FLOAT, FALLIBLE, 15, "e.real(Math." + name + "($0))", FLOAT);
        }
        add("ln", FLOAT, FALLIBLE, 15, "e.real(Math.log($0))", FLOAT);
        add("log2", FLOAT, FALLIBLE, 15, "e.real(Arithmetic.log2($0))", FLOAT);
        add("pow", FLOAT, FALLIBLE, 20, "e.real(Math.pow($0, $1))", FLOAT, FLOAT);
        add("abs", INT, FALLIBLE, 1, "Arithmetic.notNegative(e, Math.abs($0))", INT);
        add("abs", ULLONG, PLAIN, 1, "$0", ULLONG);
        add("abs", FLOAT, PLAIN, 1, "Math.abs($0)", FLOAT);
        add("sign", INT, PLAIN, 1, "(long) Math.signum($0)", FLOAT);
        for (String name : List.of("floor", "ceil", "trunc", "round")) {
            boolean inJdk = name.equals("floor") || name.equals("ceil");
            add(name, INT, PLAIN, 1, "$0", INT);
            add(name, FLOAT, PLAIN, 2, (inJdk ? "Math." : "Arithmetic.") + name + "($0)", FLOAT);
        }
        add("round", FLOAT, PLAIN, 20, "Arithmetic.round($0, $1)", FLOAT, INT);
    }

    private static void addresses() {
        add("prefix", IP, LANES, 3, "Addresses.prefix(e, $0, $1, $2)", IP, INT, INT);
        add("prefix", IP, LANES, 3, "Addresses.prefix(e, $0, $1, $1)", IP, INT);
        add("family", INT, PLAIN, 1, "Addresses.version($0)", IP);
        add("is_private", BOOL, PLAIN, 3, "Addresses.isPrivate($0) ? 1L : 0L", IP);
        add("is_multicast", BOOL, PLAIN, 2, "Addresses.isMulticast($0) ? 1L : 0L", IP);
        prepared("IN", BOOL, PLAIN, 4, "$P.contains($0) ? 1L : 0L", Preparer.NETWORKS, IP, IP);
        prepared("IN", BOOL, PLAIN, 4, "$P.contains(0L, 0L, $0) ? 1L : 0L", Preparer.NUMBERS, INT, INT);
        prepared("IN", BOOL, PLAIN, 4, "$P.contains(0L, 0L, $0) ? 1L : 0L", Preparer.NUMBERS, MAC, MAC);
        prepared("IN", BOOL, PLAIN, 20, "$P.containsString($0) ? 1L : 0L", Preparer.STRINGS, STRING, STRING);
    }

    private static void strings() {
        add("length", INT, PLAIN, 2, "Strings.length($0)", STRING);
        add("||", STRING, FALLIBLE, 20, "Strings.concat(e, $0, $1)", STRING, STRING);
        add("lower", STRING, FALLIBLE, 50, "Strings.shiftCase(e, $0, 'A', 'a')", STRING);
        add("upper", STRING, FALLIBLE, 50, "Strings.shiftCase(e, $0, 'a', 'A')", STRING);
        add("trim", STRING, LANES, 5, "Strings.trim(e, $0)", STRING);
        add("hex", STRING, FALLIBLE, 50, "Strings.hex(e, $0)", STRING);
        add("replace", STRING, FALLIBLE, 100, "Strings.replace(e, $0, $1, $2)", STRING, STRING, STRING);
        add("substr", STRING, LANES, 3, "Strings.substring(e, $0, $1, Long.MAX_VALUE)", STRING, INT);
        add("substr", STRING, LANES, 3, "Strings.substring(e, $0, $1, $2)", STRING, INT, INT);
        add("str_truncate", STRING, LANES, 3, "Strings.substring(e, $0, 1L, $1)", STRING, INT);
        add("str_suffix", STRING, LANES, 3, "Strings.suffix(e, $0, $1)", STRING, INT);
        add("split_part", STRING, LANES, 30, "Strings.splitPart(e, $0, $1, $2)", STRING, STRING, INT);
        add("strpos", INT, PLAIN, 30, "Strings.indexOf($0, $1) + 1L", STRING, STRING);
        add("contains", BOOL, PLAIN, 30, "Strings.indexOf($0, $1) >= 0L ? 1L : 0L", STRING, STRING);
        add("starts_with", BOOL, PLAIN, 4, "Strings.holdsAt($0, $1, 0L) ? 1L : 0L", STRING, STRING);
        add("ends_with", BOOL, PLAIN, 4, "Strings.endsWith($0, $1) ? 1L : 0L", STRING, STRING);
        add("str_compare", BOOL, PLAIN, 4, "Memory.compare($0, $1) == 0 ? 1L : 0L", STRING, STRING);
        add("str_match_offset", BOOL, PLAIN, 4, "Strings.holdsAt($2, $1, $0) ? 1L : 0L", INT, STRING, STRING);
        add("byte_match_offset", BOOL, PLAIN, 2, "Strings.holdsByteAt($2, $1, $0) ? 1L : 0L", INT, INT, STRING);
        add("byte_at", INT, FALLIBLE, 2, "Strings.byteAt(e, $0, $1)", STRING, INT);
    }

    private static void patterns() {
        prepared("LIKE", BOOL, PLAIN, 30, "$P.matches($0) ? 1L : 0L", Preparer.LIKE, STRING, STRING);
        prepared("ILIKE", BOOL, PLAIN, 60, "$P.matches($0) ? 1L : 0L", Preparer.ILIKE, STRING, STRING);
        prepared("regexp_matches", BOOL, PLAIN, 1000, "$P.find($0) ? 1L : 0L", Preparer.REGEX, STRING, STRING);
        prepared("regexp_extract", STRING, FALLIBLE, 1000, "$P.extract(e, $0, true)", Preparer.REGEX, STRING, STRING);
        Preparer posix = Preparer.POSIX_REGEX;
        prepared("str_regex_match", BOOL, PLAIN, 1000, "$P.find($0) ? 1L : 0L", posix, STRING, STRING);
        prepared("str_extract_regex_null", STRING, FALLIBLE, 1000, "$P.extract(e, $0, false)", posix, STRING, STRING);
        prepared("str_extract_regex", STRING, PARTIAL, 1000, "$P.extract(e, $0, false)", posix, STRING, STRING);
    }

    private static void bytes() {
        add("Packet", STRING, FALLIBLE, 50, "Bytes.packet(e, $0, $1, $2, $3)", INT, INT, INT, STRING);
        add("get_int", INT, FALLIBLE, 2, "Bytes.wordAt(e, $0, $1)", STRING, INT);
        add("endian_swap_ui", INT, PLAIN, 1, "Long.reverseBytes($0) >>> 32", INT);
        add("ipchecksum", INT, PLAIN, 30, "Bytes.internetChecksum($0)", STRING);
        add("sum_uint_in_list", INT, FALLIBLE, 50, "Bytes.sumOfList(e, $0, $1)", STRING, STRING);
        add("string_hash", INT, PLAIN, 10, "Bytes.stableHash($0) >>> 32", STRING);
        add("string_hash_long", ULLONG, PLAIN, 10, "Bytes.stableHash($0)", STRING);
        for (Type type : Type.values()) {
            add("Hash", INT, PLAIN, 3, "Bytes.hash(Bytes.SECRET_SEED, $0, $1)", INT, type);
            add("Common hash", INT, PLAIN, 3, "Bytes.hash(Bytes.FIXED_SEED, $0, $1)", INT, type);
        }
    }

    private static void sketches() {
        String hash = Fingerprints.class.getName() + ".of";
        String sketch = LinearSketch.class.getName();
        for (Type type : Type.values()) {
            add(
                    "frequency",
                    INT,
                    PLAIN,
                    20,
                    sketch + ".frequency($0, Type." + type.name() + ", " + hash + "($1))",
                    STRING,
                    type);
        }
        add("join_size", FLOAT, PLAIN, 20_000, sketch + ".joinSize($0, $1)", STRING, STRING);
        String ends = hash + "($0), $1, " + hash + "($2), $3";
        add(
                "flow_fraction",
                FLOAT,
                PLAIN,
                20,
                Fingerprints.class.getName() + ".fractionOfFlow(" + ends + ")",
                IP,
                INT,
                IP,
                INT);
    }

    /** A call needs an argument, so the compiler gives a 0 to those that take none. */
    private static void sampling() {
        String on = "((" + Supergroup.class.getName() + ") e.state).";
        add("local_count", BOOL, PLAIN, 50, on + "localCount($0) ? 1L : 0L", INT);
        add("current_bucket", INT, PLAIN, 50, on + "currentBucket()", INT);
        add("count_distinct$", INT, PLAIN, 50, on + "groupCount()", INT);
        add("ssample", BOOL, PLAIN, 50, on + "sample($0, $1) ? 1L : 0L", INT, INT);
        add("ssdo_clean", BOOL, PLAIN, 50, on + "needsCleaning() ? 1L : 0L", INT);
        add("ssclean_with", BOOL, PLAIN, 50, on + "survives($0) ? 1L : 0L", INT);
        add("ssthreshold", INT, PLAIN, 50, on + "threshold()", INT);
    }

    private static void add(String name, Type result, Form form, int cost, String java, Type... parameters) {
        prepared(name, result, form, cost, java, null, parameters);
    }

    private static void prepared(
            String name, Type result, Form form, int cost, String java, @Nullable Preparer preparer, Type... types) {
        BY_NAME.computeIfAbsent(name, _ -> new ArrayList<>())
                .add(new ScalarFunction(name, List.of(types), result, form, java, cost, preparer));
    }
}
