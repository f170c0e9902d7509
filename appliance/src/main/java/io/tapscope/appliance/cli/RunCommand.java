package io.tapscope.appliance.cli;

import io.tapscope.appliance.output.Format;
import io.tapscope.rts.IncompleteRunException;
import io.tapscope.rts.Query;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Summary;
import io.tapscope.rts.Tapscope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code tapscope run}. */
final class RunCommand implements Subcommand {
    private static final Flag READ =
            new Flag("r", "read", "FILE", "A capture, a directory of them, or - for standard input; may be repeated");
    private static final Flag FORMAT =
            new Flag(null, "format", "FORMAT", "table, csv or json; by default a table on a terminal, else csv");
    private static final Flag SHOW = new Flag(null, "show", "NAME", "The query to print; by default the last");
    private static final Flag OUT =
            new Flag(null, "out", "DIR", "Write every query to DIR/NAME.csv (or .json, .txt), never overwriting");
    private static final Flag STATS = new Flag(null, "stats", "FILE", "Write statistics there as JSON");
    private static final Flag MEMORY =
            new Flag(null, "memory", "SIZE", "The budget for query state; by default a quarter of the machine's");
    private static final Flag THREADS = new Flag(null, "threads", "N", "Capture threads; by default one for each core");
    private static final Flag SLACK =
            new Flag(null, "slack", "TIME", "How long windows of piped input wait for stragglers; by default 1s");
    private static final Flag QUIET =
            new Flag("q", "quiet", null, "Leave out the progress bar and the closing summary");

    @Override
    public String name() {
        return "run";
    }

    @Override
    public String summary() {
        return "Run queries over capture files";
    }

    @Override
    public String synopsis() {
        return "-r FILE " + QueryArguments.SYNOPSIS;
    }

    @Override
    public List<Flag> flags() {
        return List.of(
                READ,
                QueryArguments.EXECUTE,
                QueryArguments.PARAM,
                FORMAT,
                SHOW,
                OUT,
                STATS,
                MEMORY,
                THREADS,
                SLACK,
                QUIET);
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        QueryArguments queries = new QueryArguments(arguments);
        Format format = format(arguments);
        String show = arguments.value(SHOW);
        String directory = arguments.value(OUT);
        String stats = arguments.value(STATS);
        List<Path> inputs = inputs(arguments, console);
        // The source opens first, so that its files are framed while the queries compile.
        try (Tapscope tapscope = Tapscope.open(inputs, settings(arguments));
                ProgressBar progress = new ProgressBar(tapscope::progress, console, !arguments.has(QUIET));
                Outputs outputs = new Outputs(progress.guardedOutput(), console.outKind())) {
            List<Query> all = queries.addTo(tapscope.queries());
            Query shown = show != null ? tapscope.queries().named(show) : directory == null ? all.getLast() : null;
            if (stats != null) {
                StatsFile.checkWritable(Path.of(stats));
            }
            if (directory != null) {
                outputs.toDirectory(Path.of(directory), all, format == null ? Format.CSV : format);
            }
            if (shown != null) {
                outputs.toConsole(
                        shown,
                        format != null
                                ? format
                                : console.outKind() == Console.Kind.TERMINAL ? Format.TABLE : Format.CSV);
            }
            Summary summary = run(tapscope);
            progress.close();
            outputs.flush();
            if (stats != null) {
                StatsFile.write(Path.of(stats), summary);
            }
            return new RunReport(summary, console.err(), arguments.has(Flag.DEBUG)).print(arguments.has(QUIET));
        }
    }

    private static Summary run(Tapscope tapscope) {
        try {
            return tapscope.run();
        } catch (IncompleteRunException incomplete) {
            return incomplete.summary();
        }
    }

    private static List<Path> inputs(Arguments arguments, Console console) {
        List<String> names = arguments.values(READ);
        if (names.isEmpty()) {
            throw new UsageException("no input; name a capture with -r FILE, or standard input with -r -");
        }
        if (names.indexOf("-") != names.lastIndexOf("-") || names.contains("")) {
            throw new UsageException("-r takes a name that is not empty, and standard input only once");
        }
        return names.stream()
                .map(name -> name.equals("-") ? console.in() : Path.of(name))
                .toList();
    }

    private static Settings settings(Arguments arguments) {
        Settings defaults = Settings.defaults();
        try {
            return defaults.withThreads(arguments.count(THREADS, defaults.threads()))
                    .withMemoryBytes(arguments.bytes(MEMORY, defaults.memoryBytes()))
                    .withSlack(arguments.duration(SLACK, defaults.slack()));
        } catch (IllegalArgumentException outOfRange) {
            throw new UsageException("--" + outOfRange.getMessage());
        }
    }

    private static @Nullable Format format(Arguments arguments) {
        String name = arguments.value(FORMAT);
        for (Format format : Format.values()) {
            if (format.name().equalsIgnoreCase(name)) {
                return format;
            }
        }
        if (name != null) {
            throw new UsageException("--format takes table, csv or json, not '" + name + "'");
        }
        return null;
    }
}
