package io.tapscope.appliance.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import io.tapscope.appliance.control.ReadyQueries;
import io.tapscope.appliance.output.Format;
import io.tapscope.capture.field.PacketStream;
import io.tapscope.capture.live.NetworkPort;
import io.tapscope.offload.option.Offload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What may come next on a command line, for the shell and for bash and zsh. */
final class Completions {
    private Completions() {}

    /** None stands for the name of a file. */
    static List<String> after(List<String> words, String partial, Path defaultState) throws IOException {
        Subcommand command = words.isEmpty() ? null : CommandLine.named(words.getFirst());
        if (command == null) {
            return words.size() > 1
                    ? List.of()
                    : CommandLine.COMMANDS.stream().map(Subcommand::name).toList();
        }
        List<Flag> flags = CommandLine.flagsOf(command);
        for (Flag flag : flags) {
            if (flag.value() != null
                    && List.of("--" + flag.name(), "-" + flag.letter()).contains(words.getLast())) {
                return valuesOf(flag);
            }
        }
        if (partial.startsWith("-")) {
            return flags.stream().map(flag -> "--" + flag.name()).toList();
        }
        int state = words.lastIndexOf("--" + SourceArguments.STATE.name());
        return switch (command.name()) {
            case "watch", "peek", "set", "stats", "drop" ->
                running(state < 0 ? defaultState : Path.of(words.get(state + 1)));
            case "run", "explain", "check", "submit", "queries" -> ReadyQueries.names();
            case "fields" -> PacketStream.ALL.stream().map(PacketStream::name).toList();
            default -> List.of();
        };
    }

    /** None if there is no server. */
    static List<String> running(Path state) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        Console quiet =
                new Console(state, lines, Console.Kind.FILE, new PrintStream(OutputStream.nullOutputStream()), false);
        new CommandLine(quiet).execute(List.of("list", "--format=json", "--state=" + state));
        return lines.toString(UTF_8)
                .lines()
                .map(line -> JsonParser.parseString(line)
                        .getAsJsonObject()
                        .get("name")
                        .getAsString())
                .toList();
    }

    private static List<String> valuesOf(Flag flag) throws IOException {
        Stream<String> values = switch (flag.name()) {
            case "format" -> Stream.of(Format.values()).map(Enum::name);
            case "offload" -> Stream.of(Offload.values()).map(Enum::name);
            default -> Stream.empty();
        };
        return flag.name().equals("interface")
                ? Stream.concat(Stream.of("any"), NetworkPort.all().stream().map(NetworkPort::name))
                        .toList()
                : values.map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }
}
