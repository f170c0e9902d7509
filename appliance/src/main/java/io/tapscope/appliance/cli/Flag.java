package io.tapscope.appliance.cli;

import org.jspecify.annotations.Nullable;

/**
 * An option of a command.
 *
 * @param letter its short form, if it has one
 * @param value what its value stands for; null if it takes none
 */
record Flag(@Nullable String letter, String name, @Nullable String value, String description) {
    static final Flag HELP = new Flag("h", "help", null, "Show this help");
    static final Flag DEBUG = new Flag(null, "debug", null, "Show a stack trace with an error");

    String usage() {
        return (letter == null ? "    " : "-" + letter + ", ") + "--" + name + (value == null ? "" : " " + value);
    }
}
