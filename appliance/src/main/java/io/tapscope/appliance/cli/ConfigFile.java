package io.tapscope.appliance.cli;

import io.tapscope.codegen.parse.Suggestions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Options in a file: one on each line, without its dashes, and with the rest of the line as its value. */
final class ConfigFile {
    static final Flag FLAG = new Flag(null, "config", "FILE", "Read further options from there, one on each line");

    private static final Pattern LINE =
            Pattern.compile("(?s)-*([^\\s=]*)[\\s=]*?(?:\"(.*)\"|'(.*)'|([^\\s=#].*?|))(?:\\s+#.*)?");

    private ConfigFile() {}

    /** As words of a command line. */
    static List<String> read(String file, List<Flag> flags) throws IOException {
        List<String> names = flags.stream()
                .filter(flag -> !flag.equals(FLAG))
                .map(Flag::name)
                .toList();
        List<String> lines = QueryArguments.read(file, "configuration")
                .text()
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .toList();
        List<String> words = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Matcher parts = LINE.matcher(lines.get(i));
            if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
                continue;
            }
            String place = file + ":" + (i + 1) + ": ";
            if (!parts.matches()) {
                throw new UsageException(place + "expected an option and its value, as in 'interface eth0'");
            }
            String name = parts.group(1);
            String value = Stream.of(parts.group(2), parts.group(3), parts.group(4))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow();
            if (!names.contains(name)) {
                throw new UsageException(place + "unknown option '" + name + "'"
                        + Suggestions.remedy(name, names, "'tapscope serve --help' lists the options"));
            }
            if (value.isEmpty() != flags.stream().anyMatch(flag -> flag.name().equals(name) && flag.value() == null)) {
                throw new UsageException(place + name + (value.isEmpty() ? " needs a value" : " takes no value"));
            }
            words.add("--" + name + (value.isEmpty() ? "" : "=" + value));
        }
        return words;
    }
}
