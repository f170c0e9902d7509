package io.tapscope.appliance.cli;

import io.tapscope.appliance.report.Failures;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Suggestions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the command, and turns whatever goes wrong into a message and an exit status. */
public final class CommandLine {
    static final List<Subcommand> COMMANDS = Stream.of(
                    List.of(
                            new RunCommand(),
                            new ShellCommand(),
                            new ExplainCommand(),
                            new CheckCommand(),
                            new FieldsCommand(),
                            new QueriesCommand(),
                            new InterfacesCommand(),
                            new ServeCommand()),
                    ClientCommand.ALL)
            .<Subcommand>flatMap(List::stream)
            .toList();
    private final Console console;

    public CommandLine(Console console) {
        this.console = console;
    }

    public int execute(List<String> words) {
        try {
            return dispatch(words);
        } catch (UsageException | QueryException wrong) {
            console.err().println("tapscope: " + wrong.getMessage());
            return ExitStatus.WRONG_USE;
        } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError failure) {
            if (Thread.interrupted()) {
                console.err().println("tapscope: stopped");
                return ExitStatus.FAILURE;
            }
            Failures.report("", failure, words.contains("--" + Flag.DEBUG.name()), console.err());
            return ExitStatus.FAILURE;
        }
    }

    private int dispatch(List<String> words) throws IOException {
        if (words.isEmpty()) {
            console.err().print(overview());
            return ExitStatus.WRONG_USE;
        }
        String first = words.getFirst();
        if (List.of("help", "--help", "-h").contains(first)) {
            console.print(words.size() == 1 ? overview() : help(find(words.get(1))));
            return ExitStatus.SUCCESS;
        }
        if (first.equals("--version")) {
            console.print("tapscope " + CommandLine.class.getPackage().getImplementationVersion() + "\n");
            return ExitStatus.SUCCESS;
        }
        if (first.equals("--manual")) {
            console.print(Manual.page());
            return ExitStatus.SUCCESS;
        }
        if (first.equals("--complete") && words.size() > 1) {
            for (String word : Completions.after(
                    words.subList(1, words.size() - 1), words.getLast(), SourceArguments.defaultState())) {
                console.print(word.startsWith(words.getLast()) ? word + "\n" : "");
            }
            return ExitStatus.SUCCESS;
        }
        Subcommand command = find(first);
        Arguments arguments =
                new Arguments(command.name(), command.synopsis(), flagsOf(command), words.subList(1, words.size()));
        if (arguments.has(Flag.HELP)) {
            console.print(help(command));
            return ExitStatus.SUCCESS;
        }
        String config = arguments.value(ConfigFile.FLAG);
        if (config != null) {
            List<String> all = new ArrayList<>(ConfigFile.read(config, command.flags()));
            all.addAll(words.subList(1, words.size()));
            arguments = new Arguments(command.name(), command.synopsis(), flagsOf(command), all);
        }
        return command.execute(arguments, console);
    }

    static @Nullable Subcommand named(String name) {
        return COMMANDS.stream()
                .filter(command -> command.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    private static Subcommand find(String name) {
        Subcommand command = named(name);
        if (command != null) {
            return command;
        }
        List<String> names = COMMANDS.stream().map(Subcommand::name).toList();
        throw new UsageException("unknown command '" + name + "'"
                + Suggestions.remedy(name, names, "the commands are " + String.join(", ", names)));
    }

    private static String overview() {
        StringBuilder text = new StringBuilder(
                "Tapscope answers SQL questions about packets.\n\nUsage: tapscope COMMAND [OPTIONS]\n\n");
        COMMANDS.forEach(command -> text.append(String.format("  %-12s%s\n", command.name(), command.summary())));
        return text + """

                For example:
                  tapscope run -r trace.pcap -e "SELECT srcIP, sum(len) AS bytes FROM IP GROUP BY srcIP"

                'tapscope COMMAND --help' lists a command's options.
                """;
    }

    private static String help(Subcommand command) {
        StringBuilder text = new StringBuilder(command.summary() + ".\n\n");
        text.append("Usage: tapscope " + command.name() + " " + command.synopsis() + "\n\n");
        flagsOf(command).forEach(flag -> text.append(String.format("  %-32s%s\n", flag.usage(), flag.description())));
        return text.toString();
    }

    static List<Flag> flagsOf(Subcommand command) {
        return Stream.concat(command.flags().stream(), Stream.of(Flag.DEBUG, Flag.HELP))
                .toList();
    }
}
