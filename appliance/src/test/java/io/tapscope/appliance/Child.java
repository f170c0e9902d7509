package io.tapscope.appliance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tapscope.traffic.Await;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The program as a process of its own, which signals can reach. Closing it kills it. */
final class Child implements AutoCloseable {
    final Process process;
    final List<String> out = new CopyOnWriteArrayList<>();
    final List<String> err = new CopyOnWriteArrayList<>();
    private final List<Thread> readers;

    Child(List<String> prefix, Object... words) throws IOException {
        ProcessBuilder command = Invocation.java(
                Stream.concat(Stream.of(Main.class.getName()), Stream.of(words)).toArray());
        command.command().addAll(0, prefix);
        // A build in the background ignores SIGINT, and its children would too.
        command.command().addAll(0, List.of("env", "--default-signal=INT"));
        process = command.start();
        readers = List.of(collect(process.inputReader(), out), collect(process.errorReader(), err));
    }

    static Child of(Object... words) throws IOException {
        return new Child(List.of(), words);
    }

    Child ready() throws Exception {
        Await.until(() -> err.stream().anyMatch(line -> line.contains("tapscope: ready")) || !process.isAlive());
        assertTrue(process.isAlive(), err::toString);
        return this;
    }

    void signal(String name) throws Exception {
        assertEquals(
                0,
                new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor());
    }

    int status() throws InterruptedException {
        for (Thread reader : readers) {
            reader.join();
        }
        return process.waitFor();
    }

    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    private static Thread collect(BufferedReader from, List<String> lines) {
        return Thread.ofPlatform().daemon().start(() -> from.lines().forEach(lines::add));
    }
}
