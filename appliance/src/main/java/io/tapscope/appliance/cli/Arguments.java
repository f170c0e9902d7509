package io.tapscope.appliance.cli;

import io.tapscope.codegen.parse.Suggestions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/** The parsed options and operands of one command. */
final class Arguments {
    private static final Map<String, Long> SIZE_UNITS =
            Map.of("", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30, "t", 1L << 40);
    private static final Map<String, Long> MILLIS_PER_UNIT =
            Map.of("ms", 1L, "", 1000L, "s", 1000L, "m", 60_000L, "h", 3_600_000L);

    private final org.apache.commons.cli.CommandLine parsed;

    Arguments(String command, List<Flag> flags, List<String> words) {
        Options options = new Options();
        for (Flag flag : flags) {
            options.addOption(flag.letter(), flag.name(), flag.value() != null, flag.description());
        }
        // An abbreviation that works today would break when a new option starts the same way.
        DefaultParser parser = DefaultParser.builder()
                .setAllowPartialMatching(false)
                .setStripLeadingAndTrailingQuotes(false)
                .get();
        try {
            parsed = parser.parse(options, words.toArray(String[]::new));
        } catch (UnrecognizedOptionException unknown) {
            List<String> known = flags.stream().map(flag -> "--" + flag.name()).toList();
            String given = unknown.getOption().replaceFirst("=.*", "");
            String advice = "'tapscope " + command + " --help' lists the options";
            throw new UsageException("unknown option " + given
                    + Suggestions.remedy(given, given.length() > 2 ? known : List.of(), advice));
        } catch (MissingArgumentException missing) {
            throw new UsageException("--" + missing.getOption().getLongOpt() + " needs a value");
        } catch (ParseException wrong) {
            throw new UsageException(String.valueOf(wrong.getMessage()));
        }
    }

    boolean has(Flag flag) {
        return parsed.hasOption(flag.name());
    }

    List<String> values(Flag flag) {
        return has(flag) ? List.of(parsed.getOptionValues(flag.name())) : List.of();
    }

    @Nullable
    String value(Flag flag) {
        if (values(flag).size() > 1) {
            throw new UsageException("--" + flag.name() + " can be given only once");
        }
        return has(flag) ? values(flag).getFirst() : null;
    }

    List<String> operands() {
        return parsed.getArgList();
    }

    int count(Flag flag, int otherwise) {
        return (int) Math.min(Integer.MAX_VALUE, quantity(flag, Map.of("", 1L), "a whole number", otherwise));
    }

    long bytes(Flag flag, long otherwise) {
        return quantity(flag, SIZE_UNITS, "a size such as 256m or 2g", otherwise);
    }

    Duration duration(Flag flag, Duration otherwise) {
        return Duration.ofMillis(
                quantity(flag, MILLIS_PER_UNIT, "a time such as 500ms, 10s or 5m", otherwise.toMillis()));
    }

    private long quantity(Flag flag, Map<String, Long> units, String example, long otherwise) {
        String given = value(flag);
        if (given == null) {
            return otherwise;
        }
        String text = given.toLowerCase(Locale.ROOT).replaceFirst("(?<=[kmgt])i?b$", "");
        String unit = text.replaceFirst("^[0-9]{1,18}(\\.[0-9]+(?=[a-z]))?", "");
        Long factor = unit.equals(text) ? null : units.get(unit);
        if (factor == null) {
            throw new UsageException("--" + flag.name() + " takes " + example + ", not '" + given + "'");
        }
        return (long) (Double.parseDouble(text.substring(0, text.length() - unit.length())) * factor);
    }
}
