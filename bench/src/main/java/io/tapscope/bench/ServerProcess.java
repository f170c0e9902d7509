package io.tapscope.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tapscope.appliance.control.ControlSocket;
import io.tapscope.appliance.control.Reply;
import io.tapscope.appliance.control.Request;
import io.tapscope.appliance.output.Format;
import io.tapscope.codegen.parse.Script;
import io.tapscope.rts.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A server that the launcher started, and its control socket. */
final class ServerProcess implements AutoCloseable {
    final Path state;
    private final Path launcher;
    private final Process process;

    ServerProcess(Path launcher, Path state, String link, String offload, String... options) throws IOException {
        this(
                launcher,
                state,
                Stream.concat(Stream.of("-i", link, "--offload", offload), Stream.of(options))
                        .toList());
    }

    ServerProcess(Path launcher, Path state, List<String> options) throws IOException {
        this.state = state;
        this.launcher = launcher;
        ProcessBuilder command = new ProcessBuilder(launcher.toString(), "serve", "--state", state.toString());
        command.command().addAll(options);
        process = command.start();
        String first = process.errorReader()
                .lines()
                .filter(line -> !line.contains("http://"))
                .findFirst()
                .orElse(null);
        if (first == null || !first.contains("ready")) {
            close();
            throw new BenchException("the server did not start: " + first);
        }
    }

    static long cpuNanos(Process process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos();
    }

    long cpuNanos() {
        return cpuNanos(process);
    }

    void submit(String name, String gsql) throws IOException {
        Limits limits = Limits.DEFAULTS;
        call(
                new Request.Submit(
                        List.of(new Script(gsql, name, name)),
                        Map.of(),
                        limits.memoryBytes(),
                        limits.quotaBytes(),
                        limits.retention().toMillis(),
                        List.of()),
                _ -> {});
    }

    /** Waits until its input has ended for all queries. */
    void awaitEnd() throws IOException, InterruptedException {
        for (StringBuilder list = new StringBuilder(); ; list.setLength(0)) {
            call(new Request.ListQueries(true), list::append);
            if (list.indexOf("\"failed\"") >= 0 || list.indexOf("\"state\"") < 0) {
                throw new BenchException("a standing query has failed: " + list);
            }
            if (list.indexOf("\"running\"") < 0) {
                return;
            }
            Thread.sleep(20);
        }
    }

    void drop(String name) throws IOException {
        call(new Request.Drop(name), _ -> {});
    }

    /** Passes on each CSV line of a query's rows as it arrives, until the query is dropped. */
    void watch(String name, String from, Consumer<String> lines) throws IOException {
        call(
                new Request.Subscribe(name, Format.CSV, from, false),
                text -> text.lines()
                        .filter(line -> Character.isDigit(line.charAt(0)))
                        .forEach(lines));
    }

    /** What the kernel and the rings have lost, and what was late, for the queries that run now. */
    long losses() throws IOException {
        StringBuilder text = new StringBuilder();
        call(new Request.Stats(null, true), text::append);
        JsonObject stats = JsonParser.parseString(text.toString()).getAsJsonObject();
        return Stream.of("kernel_drops", "ring_drops", "late")
                .mapToLong(key -> stats.get(key).getAsLong())
                .sum();
    }

    /** Fails if anything was lost, or the {@code total} over the query's journal is not what was sent. */
    void dropAndCheck(Timer timer, String name, String total, long sent) throws IOException, InterruptedException {
        BenchException.requireEqual("packets lost by " + name, 0L, losses());
        drop(name);
        BenchException.requireEqual(
                "packets in the rows of " + name,
                sent,
                history(timer, "SELECT " + total + " FROM journal(" + name + ")"));
    }

    /** The one number that a query over the journals gives. */
    long history(Timer timer, String gsql) throws IOException, InterruptedException {
        timer.once(launcher.toString(), "run", "--state", state.toString(), "-e", gsql);
        return Long.parseLong(Files.readAllLines(timer.output()).getLast());
    }

    @Override
    public void close() {
        process.toHandle().destroy();
        process.onExit().join();
    }

    private void call(Request request, Consumer<String> output) throws IOException {
        call(state, request, output);
    }

    /** A refusal or a gap throws a {@link BenchException}. */
    static void call(Path state, Request request, Consumer<String> output) throws IOException {
        ControlSocket.call(state, request, new Reply() {
            @Override
            public void text(String text) {
                output.accept(text);
            }

            @Override
            public void rows(byte[] lines, long nextPosition) {
                output.accept(new String(lines, UTF_8));
            }

            @Override
            public void gap(String message) {
                throw new BenchException(message);
            }

            @Override
            public void error(String message, boolean wrongUse) {
                throw new BenchException(request + ": " + message);
            }
        });
    }
}
