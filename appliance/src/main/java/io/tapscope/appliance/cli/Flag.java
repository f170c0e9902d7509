package io.tapscope.appliance.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An option of a command.
 *
 * @param letter its short form, if it has one
 * @param value what its value stands for; null if it takes none
 */
public record Flag(
        @Nullable String letter, String name, @Nullable String value, String description) {
    static final Flag HELP = new Flag("h", "help", null, "Show this help");
    static final Flag FORMAT = new Flag(
            null, "format", "FORMAT", "table, csv, json, parquet or pcap; by default table on a terminal, else csv");
    static final Flag DEBUG = new Flag(null, "debug", null, "Show a stack trace with an error");

    @SafeVarargs
    public static List<Flag> all(List<Flag>... groups) {
        List<Flag> flags = new ArrayList<>();
        for (List<Flag> group : groups) {
            flags.addAll(group);
        }
        return flags;
    }

    String usage() {
        return (letter == null ? "    " : "-" + letter + ", ") + "--" + name + (value == null ? "" : " " + value);
    }
}
