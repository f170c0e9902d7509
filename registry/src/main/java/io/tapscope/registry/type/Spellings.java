package io.tapscope.registry.type;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers, truths and addresses from text, for parameters and casts alike. */
public final class Spellings {
    public static final Map<String, Long> SIZE_UNITS =
            Map.of("", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30, "t", 1L << 40);

    public static final Map<String, Long> MICROS_PER_UNIT = Map.of(
            "us",
            1L,
            "ms",
            1000L,
            "",
            1_000_000L,
            "s",
            1_000_000L,
            "m",
            60_000_000L,
            "h",
            3_600_000_000L,
            "d",
            86_400_000_000L);

    private static final Pattern HARDWARE_ADDRESS = Pattern.compile("[0-9a-f]{2}([:-][0-9a-f]{2}){5}");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)(e[+-]?+\\d++)?+");

    private Spellings() {}

    /** A Long, a Double or an {@link IpAddress}; null if the text spells no value of this type. */
    public static @Nullable Object parse(Type type, String given) {
        String text = given.strip().toLowerCase(Locale.ROOT);
        int radix = text.startsWith("0x") ? 16 : 10;
        String digits = radix == 16 ? text.substring(2) : text;
        try {
            return switch (type) {
                case IP -> IpAddress.parse(text);
                case MAC ->
                    HARDWARE_ADDRESS.matcher(text).matches() ? Long.valueOf(text.replaceAll("[:-]", ""), 16) : null;
                case BOOL -> truth(text);
                case FLOAT -> DECIMAL.matcher(text).matches() ? finite(Double.parseDouble(text)) : null;
                case ULLONG -> Long.parseUnsignedLong(digits, radix);
                case INT -> Long.parseLong(digits, radix);
                case STRING -> throw new IllegalArgumentException("a string is its own spelling");
            };
        } catch (NumberFormatException wrong) {
            return null;
        }
    }

    /** A number times the unit behind it, as in 1.5g; -1 if the text is not that. */
    public static long quantity(String given, Map<String, Long> units) {
        String text = given.toLowerCase(Locale.ROOT).replaceFirst("(?<=[kmgt])i?b$", "");
        String unit = text.replaceFirst("^[0-9]{1,18}(\\.[0-9]+(?=[a-z]))?", "");
        Long factor = unit.equals(text) ? null : units.get(unit);
        return factor == null
                ? -1
                : (long) (Double.parseDouble(text.substring(0, text.length() - unit.length())) * factor);
    }

    private static @Nullable Long truth(String text) {
        return switch (text) {
            case "true", "1" -> 1L;
            case "false", "0" -> 0L;
            default -> null;
        };
    }

    private static @Nullable Double finite(double value) {
        return Double.isFinite(value) ? value : null;
    }
}
