package io.tapscope.appliance.cli;

import io.tapscope.appliance.control.Commands;
import io.tapscope.appliance.control.ControlServer;
import io.tapscope.appliance.http.HttpApi;
import io.tapscope.appliance.report.Words;
import io.tapscope.appliance.sink.Gauges;
import io.tapscope.appliance.sink.Sinks;
import io.tapscope.codegen.parse.Script;
import io.tapscope.rts.Server;
import io.tapscope.rts.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** {@code tapscope serve}. */
final class ServeCommand implements Subcommand {
    private static final Flag QUERIES = new Flag(null, "queries", "DIR", "Keep the .gsql files there running");

    @Override
    public String name() {
        return "serve";
    }

    @Override
    public String summary() {
        return "Capture until stopped, for queries that come and go";
    }

    @Override
    public String synopsis() {
        return SourceArguments.SYNOPSIS + " [OPTIONS]";
    }

    @Override
    public List<Flag> flags() {
        return Flag.all(
                SourceArguments.INPUTS,
                List.of(ConfigFile.FLAG, QUERIES, SinkArguments.DESTINATION),
                HttpArguments.FLAGS,
                SourceArguments.NAMES,
                SourceArguments.TUNING);
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        arguments.operands(0, 0);
        if (!SourceArguments.hasInput(arguments)) {
            throw new UsageException(
                    "no input; name an interface with -i NAME, a capture with -r FILE, or use --follow DIR");
        }
        Path state = SourceArguments.state(arguments);
        HttpArguments http = HttpArguments.of(arguments);
        String directory = arguments.value(QUERIES);
        Consumer<String> notices =
                notice -> notice.lines().forEach(line -> console.err().println("tapscope: " + Words.harmless(line)));
        List<Script> scripts = directory == null ? null : scriptsIn(Path.of(directory), notices);
        Gauges gauges = new Gauges();
        CompletableFuture<Server> started = new CompletableFuture<>();
        Sinks sinks = new Sinks(SinkArguments.destinations(arguments), http == null ? null : gauges, started);
        try (Server server = SourceArguments.open(
                arguments,
                console,
                (source, settings) -> Server.start(source, state, settings, sinks, scripts, notices))) {
            started.complete(server);
            Commands commands = new Commands(server, gauges);
            try (var _ = new ControlServer(commands, state);
                    HttpApi api = http == null ? null : new HttpApi(commands, state, http.address(), http.tls());
                    var _ = new Signals(server::finish)) {
                if (api != null) {
                    notices.accept(api.describe());
                }
                notices.accept("ready, " + SourceArguments.describe(arguments) + ", with its state in " + state);
                server.await();
                Summary summary = server.stats();
                notices.accept("stopped after " + Words.counted(summary.packets(), "packet") + "; the kernel dropped "
                        + Words.grouped(summary.kernelDrops())
                        + (summary.totals().ringDrops == 0
                                ? ""
                                : ", and the rings " + Words.grouped(summary.totals().ringDrops)));
                return ExitStatus.SUCCESS;
            }
        }
    }

    /** Editors and package managers leave hidden files and other endings. */
    private static List<Script> scriptsIn(Path directory, Consumer<String> notices) throws IOException {
        if (!Files.isDirectory(directory)) {
            throw new UsageException(directory + ": no such directory of queries");
        }
        List<Script> scripts = new ArrayList<>();
        try (Stream<Path> files = Files.list(directory.toAbsolutePath().normalize())) {
            for (Path file : files.sorted().toList()) {
                if (file.getFileName().toString().matches("(?i)[^.].*\\.gsql")) {
                    scripts.add(scriptOf(file, notices));
                }
            }
        }
        return scripts;
    }

    /** A file that is no text is like any other wrong one: its earlier text stays, and so do the other queries. */
    private static Script scriptOf(Path file, Consumer<String> notices) throws IOException {
        try {
            return QueryArguments.read(file.toString(), "query");
        } catch (UsageException unreadable) {
            notices.accept(String.valueOf(unreadable.getMessage()));
            return new Script("", file.toString(), null);
        }
    }
}
