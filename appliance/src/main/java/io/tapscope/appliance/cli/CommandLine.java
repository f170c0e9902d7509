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
    private static final Program TAPSCOPE = new Program(
            "tapscope",
            "Tapscope answers SQL questions about packets.",
            "run -r trace.pcap -e \"SELECT srcIP, sum(len) AS bytes FROM IP GROUP BY srcIP\"",
            COMMANDS);

    private final Program program;
    private final Console console;

    public CommandLine(Console console) {
        this(TAPSCOPE, console);
    }

    public CommandLine(Program program, Console console) {
        this.program = program;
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
            console.print(program.name() + " " + CommandLine.class.getPackage().getImplementationVersion() + "\n");
            return ExitStatus.SUCCESS;
        }
        if (first.equals("--manual") && program.equals(TAPSCOPE)) {
            console.print(Manual.page());
            return ExitStatus.SUCCESS;
        }
        if (first.equals("--complete") && words.size() > 1 && program.equals(TAPSCOPE)) {
            for (String word : Completions.after(
                    words.subList(1, words.size() - 1), words.getLast(), SourceArguments.defaultState())) {
                console.print(word.startsWith(words.getLast()) ? word + "\n" : "");
            }
            return ExitStatus.SUCCESS;
        }
        Subcommand command = find(first);
        Arguments arguments = new Arguments(
                program.name() + " " + command.name(),
                command.synopsis(),
                flagsOf(command),
                words.subList(1, words.size()));
        if (arguments.has(Flag.HELP)) {
            console.print(help(command));
            return ExitStatus.SUCCESS;
        }
        String config = arguments.value(ConfigFile.FLAG);
        if (config != null) {
            List<String> all = new ArrayList<>(ConfigFile.read(config, command.flags()));
            all.addAll(words.subList(1, words.size()));
            arguments = new Arguments(program.name() + " " + command.name(), command.synopsis(), flagsOf(command), all);
        }
        return command.execute(arguments, console);
    }

    static @Nullable Subcommand named(String name) {
        return COMMANDS.stream()
                .filter(command -> command.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    private Subcommand find(String name) {
        List<String> names = program.commands().stream().map(Subcommand::name).toList();
        if (names.contains(name)) {
            return program.commands().get(names.indexOf(name));
        }
        throw new UsageException("unknown command '" + name + "'"
                + Suggestions.remedy(name, names, "the commands are " + String.join(", ", names)));
    }

    private String overview() {
        StringBuilder text =
                new StringBuilder(program.about() + "\n\nUsage: " + program.name() + " COMMAND [OPTIONS]\n\n");
        program.commands()
                .forEach(command -> text.append(String.format("  %-12s%s\n", command.name(), command.summary())));
        return text + "\nFor example:\n  " + program.name() + " " + program.example() + "\n\n'" + program.name()
                + " COMMAND --help' lists a command's options.\n";
    }

    private String help(Subcommand command) {
        StringBuilder text = new StringBuilder(command.summary() + ".\n\n");
        text.append("Usage: " + program.name() + " " + command.name() + " " + command.synopsis() + "\n\n");
        flagsOf(command).forEach(flag -> text.append(String.format("  %-32s%s\n", flag.usage(), flag.description())));
        return text.toString();
    }

    static List<Flag> flagsOf(Subcommand command) {
        return Stream.concat(command.flags().stream(), Stream.of(Flag.DEBUG, Flag.HELP))
                .toList();
    }
}
