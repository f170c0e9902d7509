package io.tapscope.appliance.sink;

import io.tapscope.appliance.report.Words;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.registry.type.Spellings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The declaration of a sink: {@code KIND:DESTINATION,option=value}. What is wrong is an IllegalArgumentException. */
final class SinkText {
    private static final Pattern FORM = Pattern.compile("(?s)(\\w+)\\s*(?::([^,]*))?(,.*)?");

    final String kind;
    final String destination;

    private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> known = new ArrayList<>();

    SinkText(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("a sink is KIND:DESTINATION, as in 'csv:archive,every=5m'");
        }
        kind = parts.group(1).toLowerCase(Locale.ROOT);
        destination = Objects.requireNonNullElse(parts.group(2), "").strip();
        for (String option : parts.group(3) == null
                ? new String[0]
                : parts.group(3).substring(1).split(",", -1)) {
            String[] sides = option.split("=", 2);
            if (sides.length != 2 || options.put(sides[0].strip(), sides[1].strip()) != null) {
                throw new IllegalArgumentException(
                        "after its destination, a sink takes options as NAME=VALUE, each once and with commas between");
            }
        }
    }

    @Nullable
    String option(String name) {
        known.add(name);
        return options.get(name);
    }

    long count(String name, long otherwise, long most) {
        return quantity(name, Map.of("", 1L), otherwise, 1, most, "a number from 1 to " + Words.grouped(most));
    }

    long bytes(String name, long otherwise) {
        return quantity(name, Spellings.SIZE_UNITS, otherwise, 64 << 10, 1L << 40, "a size from 64k to 1t");
    }

    long nanos(String name, long otherwise) {
        long most = TimeUnit.DAYS.toMicros(365);
        return 1000
                * quantity(
                        name, Spellings.MICROS_PER_UNIT, otherwise / 1000, 1_000_000, most, "a time from 1s to 365d");
    }

    /** Refuses the options that nobody has asked for. */
    void requireNoOthers() {
        for (String name : options.keySet()) {
            if (known.stream().noneMatch(name::equalsIgnoreCase)) {
                throw new IllegalArgumentException("a " + kind + " sink has no option '" + name + "'"
                        + Suggestions.remedy(name, known, "it takes " + String.join(", ", known)));
            }
        }
    }

    private long quantity(String name, Map<String, Long> units, long otherwise, long least, long most, String what) {
        String given = option(name);
        long amount = given == null ? otherwise : Spellings.quantity(given, units);
        if (given != null && (amount < least || amount > most)) {
            throw new IllegalArgumentException(name + " takes " + what + ", not '" + given + "'");
        }
        return amount;
    }
}
