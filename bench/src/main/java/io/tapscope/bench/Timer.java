package io.tapscope.bench;

import io.tapscope.appliance.cli.ExitStatus;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** Times whole processes, with their standard output going to a file. */
final class Timer {
    private static final long SAMPLE_MILLIS = 5;

    private final Path output;
    private final Path errors;

    /** The memory is the most that was resident besides mapped files; 0 if it was not sampled. */
    record Result(double seconds, long memoryKiB) {}

    Timer(Path work) {
        output = work.resolve("output");
        errors = work.resolve("errors");
    }

    /** What the last process wrote. */
    Path output() {
        return output;
    }

    Result once(String... command) throws IOException, InterruptedException {
        Files.deleteIfExists(output);
        long start = System.nanoTime();
        await(start(command), command);
        return new Result((System.nanoTime() - start) / 1e9, 0);
    }

    /** For a run that may report conversations which it had no room for, as a decoder does under a flood. */
    void despiteLoss(String... command) throws IOException, InterruptedException {
        Process process = start(command);
        if (process.waitFor() != ExitStatus.MISSES_PACKETS) {
            await(process, command);
        }
    }

    /** One run that is not timed warms the page cache, and is watched for its memory. */
    Result median(int runs, String... command) throws IOException, InterruptedException {
        return median(runs, output, command);
    }

    /** The same for a command that refuses to overwrite what it has {@code written}. */
    Result median(int runs, Path written, String... command) throws IOException, InterruptedException {
        long memoryKiB = 0;
        Bench.delete(written);
        Process watched = start(command);
        while (!watched.waitFor(SAMPLE_MILLIS, TimeUnit.MILLISECONDS)) {
            memoryKiB = Math.max(memoryKiB, anonymousKiB(watched));
        }
        double[] seconds = new double[runs];
        for (int run = 0; run < runs; run++) {
            Bench.delete(written);
            seconds[run] = once(command).seconds();
        }
        return new Result(median(seconds), memoryKiB);
    }

    static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    private Process start(String... command) throws IOException {
        return new ProcessBuilder(command)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
    }

    private void await(Process process, String... command) throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            throw new BenchException(String.join(" ", command) + " failed: " + Files.readString(errors));
        }
    }

    private static long anonymousKiB(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("RssAnon:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }
}
