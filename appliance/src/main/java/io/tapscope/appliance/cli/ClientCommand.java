package io.tapscope.appliance.cli;

import io.tapscope.appliance.control.Request;
import io.tapscope.appliance.output.Format;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Script;
import io.tapscope.rts.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A command that a running server carries out. */
record ClientCommand(String name, String summary, String synopsis, List<Flag> flags, Asker asker)
        implements Subcommand {
    private static final Flag NAME =
            new Flag(null, "name", "NAME", "The name of the first query, unless it has a query_name");
    private static final Flag MEMORY =
            new Flag(null, "memory", "SIZE", "Each query's budget; by default a quarter of the server's");
    private static final Flag NEW_MEMORY = new Flag(null, "memory", "SIZE", "The query's new budget");
    private static final Flag QUOTA =
            new Flag(null, "quota", "SIZE", "The size of each query's journal; by default 1g");
    private static final Flag RETENTION =
            new Flag(null, "retention", "TIME", "How long the journal keeps a row; by default 7d");
    private static final Flag FROM =
            new Flag(null, "from", "WHERE", "start, a position, or a time such as 2027-01-04T12:00:00Z");
    private static final Flag POSITIONS =
            new Flag(null, "positions", null, "Add a first column with each row's position");
    private static final Flag REPORT_FORMAT = new Flag(null, "format", "FORMAT", "table or json; by default a table");

    static final List<Subcommand> ALL = List.of(
            of(
                    "submit",
                    "Start queries on a running server",
                    QueryArguments.SYNOPSIS,
                    ClientCommand::submit,
                    QueryArguments.EXECUTE,
                    QueryArguments.PARAM,
                    NAME,
                    MEMORY,
                    QUOTA,
                    RETENTION,
                    SinkArguments.SINK),
            of("list", "List a server's queries", "[OPTIONS]", ClientCommand::list, REPORT_FORMAT),
            of(
                    "watch",
                    "Print a query's rows as they come",
                    "NAME [OPTIONS]",
                    ClientCommand::watch,
                    Flag.FORMAT,
                    FROM,
                    POSITIONS),
            of(
                    "peek",
                    "Print the current value of a query's open window",
                    "NAME [OPTIONS]",
                    (arguments, console) ->
                            new Request.Look(arguments.operands(1, 1).getFirst(), format(arguments, console)),
                    Flag.FORMAT),
            of(
                    "set",
                    "Change parameters or the budget of a running query",
                    "NAME [PARAMETER=VALUE...] [--memory SIZE] [OPTIONS]",
                    ClientCommand::set,
                    NEW_MEMORY),
            of(
                    "stats",
                    "Show what capture and each node have done and lost",
                    "[NAME] [OPTIONS]",
                    ClientCommand::stats,
                    REPORT_FORMAT),
            of(
                    "drop",
                    "End a query",
                    "NAME [OPTIONS]",
                    (arguments, _) -> new Request.Drop(arguments.operands(1, 1).getFirst())));

    /** Makes a request of a command line. */
    @FunctionalInterface
    interface Asker {
        Request ask(Arguments arguments, Console console) throws IOException;
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        return new Conversation(console).hold(SourceArguments.state(arguments), asker.ask(arguments, console));
    }

    private static Subcommand of(String name, String summary, String synopsis, Asker asker, Flag... flags) {
        return new ClientCommand(
                name, summary, synopsis, Flag.all(List.of(flags), List.of(SourceArguments.STATE)), asker);
    }

    private static Request submit(Arguments arguments, Console console) throws IOException {
        QueryArguments queries = new QueryArguments(arguments);
        List<Script> scripts = new ArrayList<>(queries.scripts());
        String name = arguments.value(NAME);
        if (name != null && !name.matches(QueryLimits.NAME)) {
            throw new UsageException(
                    "--name takes a letter or _ and then up to 127 letters, digits and _, not '" + name + "'");
        }
        if (name != null) {
            scripts.set(
                    0, new Script(scripts.getFirst().text(), scripts.getFirst().origin(), name));
        }
        Limits defaults = Limits.DEFAULTS;
        return new Request.Submit(
                scripts,
                queries.parameters(),
                arguments.bytes(MEMORY, defaults.memoryBytes()),
                arguments.bytes(QUOTA, defaults.quotaBytes()),
                arguments.duration(RETENTION, defaults.retention()).toMillis(),
                arguments.values(SinkArguments.SINK));
    }

    private static Request list(Arguments arguments, Console console) {
        arguments.operands(0, 0);
        return new Request.ListQueries(wantsJson(arguments));
    }

    private static Request watch(Arguments arguments, Console console) {
        if (!arguments.has(Flag.FORMAT) && !arguments.has(FROM) && !arguments.has(POSITIONS) && console.canRedraw()) {
            return new Request.Top(arguments.operands(1, 1).getFirst());
        }
        return new Request.Subscribe(
                arguments.operands(1, 1).getFirst(),
                format(arguments, console),
                arguments.value(FROM),
                arguments.has(POSITIONS));
    }

    private static Request set(Arguments arguments, Console console) {
        List<String> words = arguments.operands(arguments.has(NEW_MEMORY) ? 1 : 2, Integer.MAX_VALUE);
        // A size of 0 would leave the budget as it is, where the server should refuse it.
        return new Request.Change(
                words.getFirst(),
                Arguments.assignments(words.subList(1, words.size()), "set"),
                arguments.has(NEW_MEMORY) ? Math.max(1, arguments.bytes(NEW_MEMORY, 0)) : 0);
    }

    private static Request stats(Arguments arguments, Console console) {
        return new Request.Stats(arguments.operands(0, 1).stream().findFirst().orElse(null), wantsJson(arguments));
    }

    private static Format format(Arguments arguments, Console console) {
        return console.format(
                arguments.choice(Flag.FORMAT, List.of(Format.TABLE, Format.CSV, Format.JSON, Format.PCAP)));
    }

    private static boolean wantsJson(Arguments arguments) {
        return arguments.choice(REPORT_FORMAT, List.of(Format.TABLE, Format.JSON)) == Format.JSON;
    }
}
