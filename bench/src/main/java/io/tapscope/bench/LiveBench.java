package io.tapscope.bench;

import io.tapscope.traffic.Sender;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Measures a server on a veth pair between two namespaces, with 60-byte frames as fast as one thread sends them. */
final class LiveBench {
    private static final String LINK = "test0";
    private static final String PER_SECOND = "SELECT time, count(*) AS n FROM IP GROUP BY time";
    private static final long SLACK_MILLIS = 1000;
    private static final int IDLE_SECONDS = 10;

    private final Path launcher;
    private final Path work;
    private final long packets;
    private final Timer timer;

    LiveBench(Path launcher, Path work, long packets, Timer timer) {
        this.launcher = launcher;
        this.work = work;
        this.packets = packets;
        this.timer = timer;
    }

    void run() throws IOException, InterruptedException {
        System.out.printf(
                "%nA server on a veth pair, %,d frames of 60 bytes for each line; all counts agree%n", packets);
        try (TestHosts hosts = new TestHosts()) {
            hosts.connect(LINK);
            try (Sender sender = hosts.sender(LINK)) {
                Map<Integer, Double> peerNanos = new TreeMap<>();
                for (int sources : new int[] {1000, 250_000}) {
                    peerNanos.put(sources, nfpcapdNanos(sender, sources));
                }
                // The process's own time tells the cost only if the kernel does none of the work.
                try (ServerProcess server = new ServerProcess(launcher, work.resolve("host"), LINK, "none")) {
                    for (Map.Entry<Integer, Double> peer : peerNanos.entrySet()) {
                        cpuPerPacket(server, sender, peer.getKey(), peer.getValue());
                    }
                }
                try (ServerProcess server = new ServerProcess(launcher, work.resolve("state"), LINK, "auto")) {
                    churn(server, sender);
                    millionGroups(server, sender);
                    windowDelay(server, sender);
                }
            }
        }
    }

    private double nfpcapdNanos(Sender sender, int sources) throws IOException, InterruptedException {
        Path flows = Files.createDirectory(work.resolve("live-flows-" + sources));
        Process peer = new ProcessBuilder(Peers.locate("nfpcapd"), "-i", LINK, "-t", "60", "-w", flows.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        long nanos;
        try {
            Thread.sleep(1000);
            sender.flood(packets / 10, sources);
            long before = ServerProcess.cpuNanos(peer);
            sender.flood(packets, sources);
            nanos = ServerProcess.cpuNanos(peer) - before;
        } finally {
            peer.destroy();
            if (!peer.waitFor(20, TimeUnit.SECONDS)) {
                peer.destroyForcibly().waitFor();
            }
        }
        // For each packet that was sent: any that it dropped make it look cheaper than it is.
        return (double) nanos / packets;
    }

    private void cpuPerPacket(ServerProcess server, Sender sender, int sources, double peerNanos)
            throws IOException, InterruptedException {
        String name = "sources" + sources;
        server.submit(name, Question.SOURCES.gsql());
        sender.flood(packets / 2, sources);
        long cpuBefore = server.cpuNanos();
        long start = System.nanoTime();
        sender.flood(packets, sources);
        double nanos = (double) (server.cpuNanos() - cpuBefore) / packets;
        double rate = packets * 1e3 / (System.nanoTime() - start);
        server.dropAndCheck(timer, name, "sum(packets)", packets / 2 + packets);
        System.out.printf(
                "per source, %,7d sources  %.2f M packets/s, none lost, %.0f ns of CPU each;"
                        + " nfpcapd %.0f ns: %.1fx (target 2x)%n",
                sources, rate, nanos, peerNanos, peerNanos / nanos);
    }

    private void churn(ServerProcess server, Sender sender) throws IOException, InterruptedException {
        server.submit("steady", PER_SECOND);
        CompletableFuture<Void> flood = inBackground(() -> sender.flood(packets, 250_000));
        List<Double> millis = new ArrayList<>();
        for (int round = 0; !flood.isDone(); round++) {
            long start = System.nanoTime();
            server.submit(
                    "passing",
                    (round % 2 == 0 ? Question.SOURCES : Question.FLOWS).gsql() + " HAVING packets > " + (round + 2));
            millis.add((System.nanoTime() - start) / 1e6);
            Thread.sleep(100);
            server.drop("passing");
        }
        flood.join();
        server.dropAndCheck(timer, "steady", "sum(n)", packets);
        System.out.printf(
                "%d queries come and go       none lost; a submit takes %s (target 100 ms)%n",
                millis.size(), spread(millis));
        millis.clear();
        for (int round = 0; round < 9; round++) {
            millis.add(1e3
                    * timer.once(
                                    launcher.toString(),
                                    "submit",
                                    "--state",
                                    server.state.toString(),
                                    "--name",
                                    "typed",
                                    "-e",
                                    Question.FLOWS.gsql())
                            .seconds());
            server.drop("typed");
        }
        System.out.printf("the submit command, with its own JVM: %s%n", spread(millis));
    }

    private void millionGroups(ServerProcess server, Sender sender) throws IOException, InterruptedException {
        server.submit("million", "SELECT tb, srcIP, count(*) AS n FROM IP GROUP BY time/3 AS tb, srcIP");
        sender.flood(packets, 1_000_000);
        server.dropAndCheck(timer, "million", "sum(n)", packets);
        System.out.printf(
                "windows of up to %,d groups close: none lost%n",
                server.history(
                        timer,
                        "SELECT max(groups) FROM (SELECT count(*) AS groups FROM journal(million) GROUP BY tb)"));
    }

    private void windowDelay(ServerProcess server, Sender sender) throws IOException, InterruptedException {
        server.submit("seconds", PER_SECOND);
        server.submit("sources", Question.SOURCES.gsql());
        List<Double> millis = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> watch = inBackground(() -> server.watch(
                "seconds",
                "start",
                line -> millis.add((double) (System.currentTimeMillis()
                        - 1000 * (Long.parseLong(line.substring(0, line.indexOf(','))) + 1)
                        - SLACK_MILLIS))));
        sender.flood(packets, 1000);
        System.out.printf("a window reaches a subscriber after its end and the slack: under load %s", spread(millis));
        Thread.sleep(3 * SLACK_MILLIS);
        millis.clear();
        long cpuBefore = server.cpuNanos();
        for (int second = 0; second < IDLE_SECONDS; second++) {
            sender.flood(1, 1);
            Thread.sleep(1000);
        }
        double share = (server.cpuNanos() - cpuBefore) / 1e7 / IDLE_SECONDS;
        System.out.printf(
                ", idle %s (target 100 ms)%nidle, with two queries and a subscriber: %.1f%% of a core (target 2%%)%n",
                spread(millis), share);
        server.drop("seconds");
        watch.join();
    }

    static String spread(List<Double> millis) {
        double[] values = millis.stream().mapToDouble(Double::doubleValue).toArray();
        return values.length == 0
                ? "(too few packets to tell)"
                : String.format(
                        "%.0f ms, at most %.0f",
                        Timer.median(values), Arrays.stream(values).max().orElse(0));
    }

    @FunctionalInterface
    interface Chore {
        void run() throws IOException;
    }

    static CompletableFuture<Void> inBackground(Chore chore) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        chore.run();
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
    }
}
