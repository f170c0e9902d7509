package io.tapscope.codegen.plan;

import io.tapscope.codegen.parse.Literals;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.registry.type.Spellings;
import io.tapscope.registry.type.Type;
import java.util.List;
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
        Object value = type == Type.STRING ? Literals.bytesOf(given) : Spellings.parse(type, given);
        return value instanceof Long number && (number < lowest || number > highest) ? null : value;
    }

    private static DeclaredType of(String name, Type type) {
        return new DeclaredType(name, type, Long.MIN_VALUE, Long.MAX_VALUE);
    }
}
