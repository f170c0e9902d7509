package io.tapscope.appliance.cli;

import io.tapscope.appliance.output.Format;
import io.tapscope.rts.IncompleteRunException;
import io.tapscope.rts.Query;
import io.tapscope.rts.Summary;
import io.tapscope.rts.Tapscope;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code tapscope run}. */
final class RunCommand implements Subcommand {
    private static final Flag DURATION = new Flag(null, "duration", "TIME", "End the input after this time");
    private static final Flag SHOW = new Flag(null, "show", "NAME", "The query to print; by default the last");
    private static final Flag OUT =
            new Flag(null, "out", "DIR", "Write every query to DIR/NAME.csv (or .json, .txt), never overwriting");
    private static final Flag STATS = new Flag(null, "stats", "FILE", "Write statistics there as JSON");
    private static final Flag QUIET =
            new Flag("q", "quiet", null, "Leave out the progress bar and the closing summary");

    @Override
    public String name() {
        return "run";
    }

    @Override
    public String summary() {
        return "Run queries over capture files or interfaces";
    }

    @Override
    public String synopsis() {
        return SourceArguments.SYNOPSIS + " " + QueryArguments.SYNOPSIS;
    }

    @Override
    public List<Flag> flags() {
        return Flag.all(
                SourceArguments.INPUTS,
                List.of(QueryArguments.EXECUTE, QueryArguments.PARAM, DURATION, Flag.FORMAT, SHOW, OUT, STATS, QUIET),
                List.of(SinkArguments.SINK, SinkArguments.DESTINATION, SinkArguments.NO_SINKS),
                SourceArguments.TUNING,
                SourceArguments.NAMES);
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        QueryArguments queries = new QueryArguments(arguments);
        Format format = arguments.choice(Flag.FORMAT, List.of(Format.values()));
        String show = arguments.value(SHOW);
        String directory = arguments.value(OUT);
        String stats = arguments.value(STATS);
        Duration duration = arguments.has(DURATION) ? arguments.duration(DURATION, Duration.ZERO) : null;
        // The source opens first, so that its files are framed while the queries compile.
        try (Tapscope tapscope = SourceArguments.open(arguments, console, Tapscope::open);
                ProgressBar progress = new ProgressBar(tapscope::progress, console, !arguments.has(QUIET));
                Outputs outputs = new Outputs(progress.guardedOutput(), console.outKind());
                LiveTable table = new LiveTable(tapscope, !arguments.has(SinkArguments.NO_SINKS))) {
            List<Query> all = queries.addTo(tapscope.queries());
            Query chosen = show == null ? all.getLast() : tapscope.queries().named(show);
            boolean hasSinks = SinkArguments.attach(arguments, tapscope, chosen, console);
            Query shown = show != null || (directory == null && !hasSinks) ? chosen : null;
            if (stats != null) {
                StatsFile.checkWritable(Path.of(stats));
            }
            if (directory != null) {
                outputs.toDirectory(Path.of(directory), all, format == null ? Format.CSV : format);
            }
            if (shown != null && (format != null || !table.takes(shown, console))) {
                outputs.toConsole(shown, console.format(format));
            }
            if (tapscope.isEndless()) {
                tapscope.whenReady(() -> {
                    if (!arguments.has(QUIET)) {
                        console.err().println("tapscope: ready, " + SourceArguments.describe(arguments));
                    }
                    table.start();
                });
            }
            Summary summary = run(tapscope, duration);
            progress.close();
            table.close();
            outputs.flush();
            if (stats != null) {
                StatsFile.write(Path.of(stats), summary);
            }
            return new RunReport(summary, console.err(), arguments.has(Flag.DEBUG))
                    .print(arguments.has(QUIET) || !SourceArguments.hasInput(arguments));
        }
    }

    /** Ctrl-C ends an input that arrives over time. A replay of files is just killed, since it can be repeated. */
    private static Summary run(Tapscope tapscope, @Nullable Duration duration) {
        try (var _ = Double.isNaN(tapscope.progress()) ? new Signals(tapscope::finish) : null) {
            return duration == null ? tapscope.run() : tapscope.run(duration);
        } catch (IncompleteRunException incomplete) {
            return incomplete.summary();
        }
    }
}
