package io.tapscope.bench;

import io.tapscope.appliance.cli.Console;
import io.tapscope.appliance.cli.QueryText;
import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.cluster.demo.Demo;
import io.tapscope.codegen.parse.Script;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;

/**
 * Times the per-source aggregate over two taps, and weighs what they send. The broker and Flink are up before the clock
 * starts; the taps' processes and the job's submission count.
 */
final class ClusterBench {
    private static final String TOP = Question.SOURCES.gsql() + " ORDER BY bytes DESC LIMIT 10";

    private final String launcher;
    private final int runs;
    private final Timer timer;
    private final List<Path> captures;
    private final Path csv;
    private int demos;
    private int peers;

    /** The processor time is that of Flink, which runs in this process. */
    private record Cost(double seconds, double cpuSeconds, long bytes) {}

    @FunctionalInterface
    private interface Attempt {
        /** Returns the prefix of its topics. */
        String run() throws Exception;
    }

    ClusterBench(Path launcher, Path work, int runs) {
        this.launcher = launcher.toString();
        this.runs = runs;
        timer = new Timer(work);
        captures = List.of(work.resolve("east.pcap"), work.resolve("west.pcap"));
        csv = work.resolve("cluster.csv");
    }

    /** The second size shows what is left of the starts of taps and job, which a standing query pays once. */
    void run(long packets, long seed) throws IOException, InterruptedException {
        try (Demo demo = new Demo()) {
            compare(demo, packets, seed, true);
            compare(demo, 5 * packets, seed, false);
        }
    }

    private void compare(Demo demo, long packets, long seed, boolean isCold) throws IOException, InterruptedException {
        Trace.write(captures, packets, seed);
        long partials = 0;
        for (Path capture : captures) {
            Bench.settle(capture);
            partials += oneRun(Question.SOURCES.gsql(), List.of(capture)).size() - 1;
        }
        long headerBytes = Long.parseLong(
                oneRun("SELECT sum(len - data_length) FROM IP", captures).getLast());
        List<String> rows = oneRun(Question.SOURCES.gsql(), captures);
        Cost ours = median(demo, runs, isCold, () -> distributed(demo, Question.SOURCES.gsql()));
        require(rows.equals(Files.readAllLines(csv)), "partial aggregates");
        Cost quotas = median(demo, runs, isCold, () -> distributed(demo, TOP));
        require(oneRun(TOP, captures).equals(Files.readAllLines(csv)), "quotas");
        Cost peer = median(demo, 1, isCold, () -> {
            String prefix = "packets" + ++peers;
            RecordPerPacket.run(demo, prefix, captures, packets, csv);
            return prefix;
        });
        require(
                rows.stream()
                        .sorted()
                        .toList()
                        .equals(Files.readAllLines(csv).stream().sorted().toList()),
                "records");
        System.out.printf(
                "%n%,d packets on two taps, per minute and source; all answers are those of one run%n", packets);
        print("partial aggregates", ours);
        print("top ten, with quotas", quotas);
        print("a record per packet", peer);
        System.out.printf(
                "%.1fx as fast as a record per packet (target 10x)%n"
                        + "%.0fx fewer bytes than the %,d of the headers (target 50x)%n"
                        + "quotas send %.0fx fewer bytes (target 10x)%n"
                        + "%,d partial rows: %.1f bytes and %.0f ns of Flink's processor time each%n",
                peer.seconds / ours.seconds,
                (double) headerBytes / ours.bytes,
                headerBytes,
                (double) ours.bytes / quotas.bytes,
                partials,
                (double) ours.bytes / partials,
                ours.cpuSeconds * 1e9 / partials);
        for (Path capture : captures) {
            Files.delete(capture);
        }
    }

    private static void require(boolean agrees, String method) {
        if (!agrees) {
            throw new BenchException("with " + method + ", the cluster's rows are not those of one run");
        }
    }

    private List<String> oneRun(String gsql, List<Path> files) throws IOException, InterruptedException {
        Stream<String> inputs = files.stream().map(file -> "--read=" + file);
        timer.once(Stream.concat(Stream.of(launcher, "run", "-e", gsql), inputs).toArray(String[]::new));
        return Files.readAllLines(timer.output());
    }

    private String distributed(Demo demo, String gsql) throws IOException, InterruptedException {
        try (OutputStream out = Files.newOutputStream(csv)) {
            int status = demo.run(
                    new QueryText(List.of(Script.of(gsql)), Map.of(), List.of()),
                    List.of("-e", gsql),
                    captures.stream().map(Path::toString).toList(),
                    new Console(Path.of("/dev/null"), out, Console.Kind.FILE, System.err, false));
            BenchException.requireEqual("the demo's exit status", 0, status);
        }
        return "run" + ++demos;
    }

    /** If Flink and the broker are cold, one run that is not timed warms them. */
    private static Cost median(Demo demo, int times, boolean isCold, Attempt attempt) {
        List<Cost> costs = new ArrayList<>();
        try {
            for (int run = isCold ? 0 : 1; run <= times; run++) {
                long cpuNanos = cpuNanos();
                long start = System.nanoTime();
                String prefix = attempt.run();
                double seconds = (System.nanoTime() - start) / 1e9;
                costs.add(new Cost(seconds, (cpuNanos() - cpuNanos) / 1e9, bytesOf(demo, prefix + ".")));
            }
        } catch (Exception failure) {
            throw new BenchException("a run of the cluster failed: " + failure);
        }
        return costs.stream()
                .skip(isCold ? 1 : 0)
                .sorted(Comparator.comparingDouble(Cost::seconds))
                .toList()
                .get(times / 2);
    }

    /** A broker stores batches as they crossed the network. These topics have both directions. */
    private static long bytesOf(Demo demo, String prefix) throws Exception {
        try (Admin admin =
                Admin.create(KafkaPlace.parse(demo.broker().address()).clientProperties())) {
            return admin.describeLogDirs(List.of(1)).allDescriptions().get().values().stream()
                    .flatMap(directories -> directories.values().stream())
                    .flatMap(directory -> directory.replicaInfos().entrySet().stream())
                    .filter(partition -> partition.getKey().topic().startsWith(prefix))
                    .mapToLong(partition -> partition.getValue().size())
                    .sum();
        }
    }

    private static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    private static void print(String what, Cost cost) {
        System.out.printf("%-24s %7.2f s %,15d bytes through Kafka%n", what, cost.seconds, cost.bytes);
    }
}
