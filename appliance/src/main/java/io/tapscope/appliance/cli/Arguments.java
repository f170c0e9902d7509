package io.tapscope.appliance.cli;

import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.registry.type.Spellings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/** The parsed options and operands of one command. */
public final class Arguments {
    private final org.apache.commons.cli.CommandLine parsed;

    private final String usage;

    Arguments(String command, String synopsis, List<Flag> flags, List<String> words) {
        usage = command + " " + synopsis;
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
            String advice = "'" + command + " --help' lists the options";
            throw new UsageException("unknown option " + given
                    + Suggestions.remedy(given, given.length() > 2 ? known : List.of(), advice));
        } catch (MissingArgumentException missing) {
            throw new UsageException("--" + missing.getOption().getLongOpt() + " needs a value");
        } catch (ParseException wrong) {
            throw new UsageException(String.valueOf(wrong.getMessage()));
        }
    }

    public boolean has(Flag flag) {
        return parsed.hasOption(flag.name());
    }

    public List<String> values(Flag flag) {
        return has(flag) && flag.value() != null ? List.of(parsed.getOptionValues(flag.name())) : List.of();
    }

    public @Nullable String value(Flag flag) {
        if (values(flag).size() > 1) {
            throw new UsageException("--" + flag.name() + " can be given only once");
        }
        return has(flag) ? values(flag).getFirst() : null;
    }

    /** An option as it could be given again. */
    public List<String> wordsOf(Flag flag) {
        return has(flag) && flag.value() == null
                ? List.of("--" + flag.name())
                : values(flag).stream()
                        .map(value -> "--" + flag.name() + "=" + value)
                        .toList();
    }

    public List<String> operands() {
        return parsed.getArgList();
    }

    public int count(Flag flag, int otherwise) {
        return (int) Math.min(Integer.MAX_VALUE, quantity(flag, Map.of("", 1L), "a whole number", otherwise));
    }

    public long bytes(Flag flag, long otherwise) {
        return quantity(flag, Spellings.SIZE_UNITS, "a size such as 256m or 2g", otherwise);
    }

    public Duration duration(Flag flag, Duration otherwise) {
        long micros = quantity(
                flag, Spellings.MICROS_PER_UNIT, "a time such as 500ms, 10s or 5m", otherwise.toNanos() / 1000);
        return Duration.ofNanos(Math.min(micros, Long.MAX_VALUE / 1000) * 1000);
    }

    /** The one of these that is named, in any case; null if the option is not given. */
    <T extends Enum<T>> @Nullable T choice(Flag flag, List<T> choices) {
        String given = value(flag);
        List<String> names = choices.stream()
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        if (given != null && !names.contains(given.toLowerCase(Locale.ROOT))) {
            throw new UsageException(
                    "--" + flag.name() + " takes " + String.join(", ", names.subList(0, names.size() - 1)) + " or "
                            + names.getLast() + ", not '" + given + "'");
        }
        return given == null ? null : choices.get(names.indexOf(given.toLowerCase(Locale.ROOT)));
    }

    /** Throws unless there are so many operands. */
    List<String> operands(int fewest, int most) {
        if (operands().size() < fewest || operands().size() > most) {
            throw new UsageException((operands().size() < fewest
                            ? "something is missing"
                            : "unexpected '" + operands().get(most) + "'")
                    + "; the usage is: " + usage);
        }
        return operands();
    }

    /** Splits words of the form NAME=VALUE, which {@code what} takes. */
    public static Map<String, String> assignments(List<String> words, String what) {
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String word : words) {
            int equals = word.indexOf('=');
            if (equals < 1) {
                throw new UsageException(what + " takes NAME=VALUE, not '" + word + "'");
            }
            values.put(word.substring(0, equals), word.substring(equals + 1));
        }
        return values;
    }

    private long quantity(Flag flag, Map<String, Long> units, String example, long otherwise) {
        String given = value(flag);
        if (given == null) {
            return otherwise;
        }
        long amount = Spellings.quantity(given, units);
        if (amount < 0) {
            throw new UsageException("--" + flag.name() + " takes " + example + ", not '" + given + "'");
        }
        return amount;
    }
}
