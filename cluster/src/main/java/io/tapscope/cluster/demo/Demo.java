package io.tapscope.cluster.demo;

import io.tapscope.appliance.cli.Console;
import io.tapscope.appliance.cli.ExitStatus;
import io.tapscope.appliance.cli.QueryText;
import io.tapscope.appliance.kafka.ClusterTopics;
import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.appliance.output.Format;
import io.tapscope.appliance.output.RowSink;
import io.tapscope.cluster.flink.Job;
import io.tapscope.cluster.flink.JobSpec;
import io.tapscope.cluster.merge.Result;
import io.tapscope.registry.cluster.BlockReader;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.type.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.util.CloseableIterator;

/**
 * A broker and Flink, which run queries over captures with a process for each tap. Closing it leaves nothing behind.
 */
public final class Demo implements AutoCloseable {
    public static final int MAX_TAPS = 64;

    private static final int MOST_RESTARTS = 5;
    private static final int KILLED = 128 + 9;

    /** Names the launcher, whose JVM starts sooner than one on this class path. */
    private static final String LAUNCHER = "tapscope.launcher";

    private final Path directory;
    private final Broker broker;
    private final LocalFlink flink;
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private int runs;
    private boolean isClosed;

    @FunctionalInterface
    private interface Starter {
        Process start() throws IOException;
    }

    public Demo() throws IOException, InterruptedException {
        directory = Files.createTempDirectory("tapscope-demo");
        broker = new Broker(directory);
        Runtime.getRuntime().addShutdownHook(new Thread(this::removeAll));
        var _ = keepRunning(() -> broker.start().process(), MOST_RESTARTS);
        flink = new LocalFlink(directory);
        try {
            broker.awaitReady();
        } catch (IOException silent) {
            close();
            throw silent;
        }
    }

    public Broker broker() {
        return broker;
    }

    public LocalFlink flink() {
        return flink;
    }

    /** Prints the rows as CSV, and returns the exit status. The {@code query} is the text as a tap's words. */
    public int run(QueryText text, List<String> query, List<String> captures, Console console)
            throws IOException, InterruptedException {
        String address = broker.address() + "/run" + ++runs;
        List<String> names = IntStream.rangeClosed(1, captures.size())
                .mapToObj(i -> "tap" + i)
                .toList();
        CompletableFuture<Integer> failed = new CompletableFuture<>();
        ClusterTopics topics =
                new ClusterTopics(KafkaPlace.parse(address), text.distribute().name());
        List<CompletableFuture<Boolean>> ends = new ArrayList<>();
        for (int i = 0; i < captures.size(); i++) {
            Path log = directory.resolve(names.get(i) + "-" + runs + ".log");
            String sink = "--sink=cluster:" + address + ",tap=" + names.get(i);
            String topic = topics.from(names.get(i));
            List<String> command = tapscope(List.of("run", "--quiet", "--read=" + captures.get(i), sink), query);
            ends.add(keepRunning(() -> Jvm.start(command, log), MOST_RESTARTS).thenApply(tap -> {
                int status = report(tap, log, console);
                // After damage to its input it has still given all its rows, and the job can finish.
                if (status != ExitStatus.SUCCESS && !broker.holdsEnd(topic)) {
                    failed.complete(status);
                }
                return status == ExitStatus.SUCCESS;
            }));
        }
        JobSpec spec = new JobSpec(text, names, JobSpec.DEFAULT_PARTITIONS, JobSpec.DEFAULT_MEMORY_BYTES);
        Job job = new Job(flink.newEnvironment(), spec, topics.place());
        Schema schema = text.distribute().schema();
        CompletableFuture<Integer> printed = CompletableFuture.supplyAsync(
                () -> print(job, schema, console),
                task -> Thread.ofPlatform().daemon().start(task));
        try {
            int status = printed.applyToEither(failed, any -> any).get();
            if (!failed.isDone() && status != ExitStatus.FAILURE) {
                // A tap reports damage only after its last rows. One that a LIMIT has made needless soon ends too.
                CompletableFuture.allOf(ends.toArray(CompletableFuture[]::new)).get();
                status = ends.stream().allMatch(CompletableFuture::join) ? status : ExitStatus.FAILURE;
            }
            return failed.getNow(status);
        } catch (ExecutionException failure) {
            throw new IOException("the job failed: " + ExceptionUtils.getRootCauseMessage(failure), failure);
        }
    }

    @Override
    public void close() {
        flink.close();
        removeAll();
    }

    /** Starts a process again if it is killed, as a service manager would, and gives the one that ended otherwise. */
    private synchronized CompletableFuture<Process> keepRunning(Starter starter, int restarts) {
        if (isClosed) {
            return new CompletableFuture<>();
        }
        try {
            processes.add(starter.start());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return processes
                .getLast()
                .onExit()
                .thenCompose(ended -> ended.exitValue() == KILLED && restarts > 0
                        ? keepRunning(starter, restarts - 1)
                        : CompletableFuture.completedFuture(ended));
    }

    private void killAll() {
        synchronized (this) {
            isClosed = true;
        }
        processes.forEach(Jvm::kill);
    }

    private static List<String> tapscope(List<String> command, List<String> query) {
        String launcher = System.getProperty(LAUNCHER);
        List<String> words = new ArrayList<>(
                launcher != null
                        ? List.of(launcher)
                        : Jvm.command(List.of(io.tapscope.appliance.Main.class.getName())));
        words.addAll(command);
        words.addAll(query);
        return words;
    }

    /** Prints what a tap has said, and returns the status that it gives the demo. */
    private static int report(Process tap, Path log, Console console) {
        try {
            console.err().write(Files.readAllBytes(log));
        } catch (IOException removed) {
            return ExitStatus.SUCCESS;
        }
        return switch (tap.exitValue()) {
            case ExitStatus.SUCCESS, ExitStatus.MISSES_PACKETS -> ExitStatus.SUCCESS;
            case ExitStatus.WRONG_USE -> ExitStatus.WRONG_USE;
            default -> ExitStatus.FAILURE;
        };
    }

    private static int print(Job job, Schema schema, Console console) {
        int status = ExitStatus.SUCCESS;
        RowSink csv = Format.CSV.sink(schema, console.out());
        try (Allocator memory = new Allocator(Budget.unlimited());
                CloseableIterator<Result> results = job.rows().executeAndCollect(job.name())) {
            BlockReader reader = new BlockReader(schema, memory);
            for (Result result = results.next(); !result.endsAll(); result = results.next()) {
                reader.forEachBatch(result.block(), csv::accept);
                csv.flush();
                if (!result.missing().isEmpty() && status == ExitStatus.SUCCESS) {
                    console.err().println("tapscope: warning: rows may lack packets of " + result.missing());
                    status = ExitStatus.MISSES_PACKETS;
                }
            }
            csv.flush();
            return status;
        } catch (UncheckedIOException unwritten) {
            if (console.outKind() != Console.Kind.PIPE) {
                throw unwritten;
            }
            return ExitStatus.SUCCESS;
        } catch (Exception failure) {
            throw new CompletionException(failure);
        }
    }

    private void removeAll() {
        killAll();
        FileUtils.deleteQuietly(directory.toFile());
    }
}
