package io.tapscope.codegen.plan;

import io.tapscope.codegen.parse.Literals;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A type as a query names it, in PARAM or CAST. The narrower integers are ints with a range. */
public record DeclaredType(String name, Type type, long lowest, long highest) {
    public static final List<DeclaredType> ALL = List.of(
            new DeclaredType("ushort", Type.INT, 0, 0xffff),
            new DeclaredType("uint", Type.INT, 0, 0xffff_ffffL),
            of("int", Type.INT),
            of("llong", Type.INT),
            of("integer", Type.INT),
            of("bigint", Type.INT),
            of("ullong", Type.ULLONG),
            of("float", Type.FLOAT),
            of("double", Type.FLOAT),
            of("bool", Type.BOOL),
            of("boolean", Type.BOOL),
            of("string", Type.STRING),
            of("v_str", Type.STRING),
            of("varchar", Type.STRING),
            of("text", Type.STRING),
            of("ip", Type.IP),
            of("ipv6", Type.IP),
            of("mac", Type.MAC));

    public static DeclaredType named(String name, Span span) {
        for (DeclaredType type : ALL) {
            if (type.name.equalsIgnoreCase(name)) {
                return type;
            }
        }
        List<String> names = ALL.stream().map(DeclaredType::name).toList();
        String advice = "the types are int, uint, ullong, float, bool, string, ip and mac";
        throw new QueryException(span, "unknown type '" + name + "'" + Suggestions.remedy(name, names, advice));
    }

    public static DeclaredType of(Type type) {
        return of(type.toString(), type);
    }

    /** The value that this text stands for, as a constant holds it; null if it is not one of this type. */
    public @Nullable Object parse(String given) {
        String text = given.strip().toLowerCase(Locale.ROOT);
        try {
            return switch (type) {
                case STRING -> Literals.bytesOf(given);
                case IP -> IpAddress.parse(text);
                case MAC ->
                    text.matches("[0-9a-f]{2}([:-][0-9a-f]{2}){5}")
                            ? Long.valueOf(text.replaceAll("[:-]", ""), 16)
                            : null;
                case BOOL ->
                    text.matches("true|1") ? Long.valueOf(1) : text.matches("false|0") ? Long.valueOf(0) : null;
                case FLOAT -> finite(new BigDecimal(text).doubleValue());
                case ULLONG -> Long.parseUnsignedLong(text.replaceFirst("^0x", ""), text.startsWith("0x") ? 16 : 10);
                case INT -> inRange(Long.parseLong(text.replaceFirst("^0x", ""), text.startsWith("0x") ? 16 : 10));
            };
        } catch (NumberFormatException wrong) {
            return null;
        }
    }

    private @Nullable Long inRange(long value) {
        return value >= lowest && value <= highest ? value : null;
    }

    private static @Nullable Double finite(double value) {
        return Double.isFinite(value) ? value : null;
    }

    private static DeclaredType of(String name, Type type) {
        return new DeclaredType(name, type, Long.MIN_VALUE, Long.MAX_VALUE);
    }
}
