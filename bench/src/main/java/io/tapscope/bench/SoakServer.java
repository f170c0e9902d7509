package io.tapscope.bench;

import io.tapscope.appliance.control.Request;
import io.tapscope.codegen.parse.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The server of a soak through all of its lives, with what they write to standard error in one log. */
final class SoakServer implements AutoCloseable {
    private static final long QUOTA_BYTES = 1 << 20;
    private static final Duration RETENTION = Duration.ofSeconds(20);

    final Path state;
    private final Path log;
    private final ProcessBuilder command;
    private @Nullable Process process;

    SoakServer(Path launcher, Path state, Path log, List<String> options) throws IOException {
        this.state = state;
        this.log = Files.createFile(log);
        command = new ProcessBuilder(launcher.toString(), "serve", "--state", state.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        command.command().addAll(options);
    }

    /** Returns once it captures. */
    void start() throws IOException, InterruptedException {
        int known = notices().size();
        process = command.start();
        while (notices().stream().skip(known).noneMatch(line -> line.startsWith("tapscope: ready"))) {
            pid();
            Thread.sleep(20);
        }
    }

    /** Fails if it has ended. */
    long pid() throws IOException {
        if (process == null || !process.isAlive()) {
            throw new BenchException("the server has ended:\n" + String.join("\n", notices()));
        }
        return process.pid();
    }

    void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    void stop() throws InterruptedException {
        if (process != null) {
            process.destroy();
            BenchException.requireEqual("the server's exit status", 0, process.waitFor());
        }
    }

    List<String> notices() throws IOException {
        return Files.readAllLines(log);
    }

    /** The journal is small and short-lived, so that it reaches its limits early in the soak. */
    void submit(String name, String gsql, long memoryBytes, List<String> sinks) throws IOException {
        ask(new Request.Submit(
                List.of(new Script(gsql, name, name)),
                Map.of(),
                memoryBytes,
                QUOTA_BYTES,
                RETENTION.toMillis(),
                sinks));
    }

    String ask(Request request) throws IOException {
        StringBuilder answer = new StringBuilder();
        call(request, answer::append);
        return answer.toString();
    }

    void call(Request request, Consumer<String> output) throws IOException {
        ServerProcess.call(state, request, output);
    }

    @Override
    public void close() {
        kill();
    }
}
