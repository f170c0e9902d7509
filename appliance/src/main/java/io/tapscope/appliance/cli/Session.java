package io.tapscope.appliance.cli;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.ScriptParser;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.parse.Typing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Carries out what is typed in the shell, each entry as one or more ordinary command lines. */
final class Session {
    private static final Pattern TAKES_GSQL =
            Pattern.compile("(?is)\\s*(explain|check|submit)\\s+(?=select\\b|with\\b|define\\b|param\\b|merge\\b)");
    private static final String HELP = """
            A query ends with a semicolon, and may have several lines. Tab completes, and Ctrl-C stops it.
            One with DEFINE { query_name NAME; } is kept, for later ones to read.

              explain QUERY;   check QUERY;   fields [STREAM]   queries [NAME]   quit
              On an input:  run NAME [--param NAME=VALUE]
              On a server:  list   watch NAME   peek NAME   set NAME p=v   stats [NAME]   drop NAME   submit NAME

            Any command takes --help.
            """;

    private final Arguments arguments;
    private final Console console;
    private final boolean isOnServer;

    /** On an input, the named queries so far. */
    private Map<String, String> definitions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Session(Arguments arguments, Console console) {
        this.arguments = arguments;
        this.console = console.interruptible();
        isOnServer = !SourceArguments.hasInput(arguments);
    }

    /** Whether an entry is a query, or a command that is followed by one. */
    static boolean hasGsql(String entry) {
        String first = entry.strip().split("[\\s;]", 2)[0].toLowerCase(Locale.ROOT);
        return TAKES_GSQL.matcher(entry).lookingAt()
                || (CommandLine.named(first) == null && !first.equals("help") && !isEnd(entry));
    }

    static boolean isComplete(String entry) {
        return !hasGsql(entry) || Typing.isBlank(entry) || Typing.isComplete(entry);
    }

    static boolean isEnd(String entry) {
        return entry.matches("(?i)\\s*(quit|exit)[\\s;]*");
    }

    /** The queries that can be read by name. */
    List<String> queries() {
        return isOnServer ? Completions.running(SourceArguments.state(arguments)) : List.copyOf(definitions.keySet());
    }

    /** The {@code splitter} cuts a command into words. */
    int execute(String entry, Function<String, List<String>> splitter) throws IOException {
        Matcher command = TAKES_GSQL.matcher(entry);
        if (command.lookingAt()) {
            return call(command.group(1), "-e", entry.substring(command.end()));
        }
        if (hasGsql(entry)) {
            return Typing.isBlank(entry.replace(';', ' ')) ? ExitStatus.SUCCESS : executeQueries(entry);
        }
        List<String> words = splitter.apply(entry.replaceFirst("[\\s;]+$", ""));
        if (!words.getFirst().equalsIgnoreCase("help")) {
            return call(words.getFirst(), words.subList(1, words.size()).toArray(String[]::new));
        }
        console.print(HELP);
        return ExitStatus.SUCCESS;
    }

    private int executeQueries(String text) {
        List<Statement> statements;
        try {
            statements = ScriptParser.parse(Script.of(text));
        } catch (QueryException wrong) {
            console.err().println("tapscope: " + wrong.getMessage());
            return ExitStatus.WRONG_USE;
        }
        int status = ExitStatus.SUCCESS;
        for (int i = 0; i < statements.size() && status == ExitStatus.SUCCESS; i++) {
            String gsql = statements.get(i).span().text();
            Statement.Option name = statements.get(i).option("query_name");
            if (isOnServer) {
                status = name == null ? watchForNow(gsql) : call("submit", "-e", gsql);
            } else {
                status = name == null ? call("run", "--no-sinks", "-e", gsql) : define(name.value(), gsql);
            }
        }
        return status;
    }

    private int define(String name, String gsql) {
        Map<String, String> before = definitions;
        definitions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        definitions.putAll(before);
        definitions.remove(name);
        int status = call(console.silenced(), "check", "-e", gsql);
        definitions.put(name, gsql);
        definitions = status == ExitStatus.SUCCESS ? definitions : before;
        return status;
    }

    private int watchForNow(String gsql) {
        String name = "shell_" + Long.toString(ThreadLocalRandom.current().nextLong(1L << 40), Character.MAX_RADIX);
        int status =
                call(console.silenced(), "submit", "--name", name, "--retention", "5m", "--quota", "64m", "-e", gsql);
        if (status == ExitStatus.SUCCESS) {
            // A terminal that closes ends the process, and the query would run on with nobody to read it.
            Thread onHangUp = new Thread(() -> call(console.silenced(), "drop", name));
            Runtime.getRuntime().addShutdownHook(onHangUp);
            status = call("watch", name, "--from", "start");
            call("drop", name);
            try {
                Runtime.getRuntime().removeShutdownHook(onHangUp);
            } catch (IllegalStateException ending) {
                // It has run.
            }
        }
        return status;
    }

    private int call(String name, String... own) {
        return call(console, name, own);
    }

    /** A command gets those of the shell's options that it takes and has not been given. */
    private int call(Console to, String name, String... own) {
        Subcommand command = requireNonNull(CommandLine.named(name.toLowerCase(Locale.ROOT)));
        List<String> words = new ArrayList<>(List.of(command.name()));
        for (Flag flag : command.flags()) {
            if (ShellCommand.FLAGS.contains(flag)
                    && Stream.of(own).noneMatch(word -> word.split("=", 2)[0].equals("--" + flag.name()))) {
                words.addAll(arguments.wordsOf(flag));
            }
        }
        if (List.of(own).contains("-e") && !command.name().equals("submit")) {
            definitions.values().forEach(gsql -> words.addAll(List.of("-e", gsql)));
        }
        words.addAll(List.of(own));
        try (var _ = new Signals(Thread.currentThread()::interrupt)) {
            return new CommandLine(to).execute(words);
        } finally {
            var _ = Thread.interrupted();
        }
    }
}
