package io.tapscope.bench;

import io.tapscope.traffic.Sender;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps a live server under query churn, floods, slow subscribers and a disk that fills, and kills it near the start
 * and the end. It fails unless what the server holds levels off in between, and every packet is accounted for.
 */
final class SoakBench {
    private static final String LINK = "test0";
    private static final Duration SLACK = Duration.ofSeconds(3);
    private static final int SHORT_LIFE_SECONDS = 15;
    private static final int MOST_SAMPLES = 90;
    private static final int SHORTEST_SAMPLE_SECONDS = 5;
    private static final int FLOOD_EVERY_SECONDS = 23;
    private static final int FULL_EVERY_SAMPLES = 15;
    private static final int BURST = 2000;

    private final SoakServer server;
    private final SoakDisk disk;
    private final SoakTraffic traffic;
    private final SoakChurn churn;
    private final SoakLedger ledger;

    /** Odd while the disk is full or the server is down, when requests may fail. */
    private final AtomicInteger upsets = new AtomicInteger();

    private long held;
    private long missed;

    private SoakBench(SoakServer server, SoakDisk disk, SoakTraffic traffic, SoakChurn churn) throws IOException {
        this.server = server;
        this.disk = disk;
        this.traffic = traffic;
        this.churn = churn;
        ledger = new SoakLedger(server);
    }

    static void run(Path launcher, Path work, long minutes, long seed) throws IOException, InterruptedException {
        try (TestHosts hosts = new TestHosts();
                SoakDisk disk = new SoakDisk(work.resolve("disk"))) {
            hosts.connect(LINK);
            Path state = disk.root.resolve("state");
            Path files = Files.createDirectory(disk.root.resolve("files"));
            List<String> options = new ArrayList<>(List.of(
                    "--interface=" + LINK,
                    "--buffer=4m",
                    "--slack=" + SLACK.toSeconds() + "s",
                    "--destination=files=" + files));
            try (Sender sender = hosts.sender(LINK);
                    SoakClients clients = new SoakClients(state)) {
                options.addAll(clients.options());
                try (SoakServer server = new SoakServer(launcher, state, work.resolve("server.log"), options)) {
                    server.start();
                    try {
                        new SoakBench(
                                        server,
                                        disk,
                                        new SoakTraffic(sender),
                                        new SoakChurn(server, clients, files, seed))
                                .soak(Duration.ofMinutes(minutes));
                    } finally {
                        printKinds(server.notices());
                    }
                }
            }
        }
    }

    private void soak(Duration length) throws IOException, InterruptedException {
        ledger.follow();
        List<String> growing;
        try (SoakLoop sending = new SoakLoop(Duration.ofMillis(50), traffic::step);
                SoakLoop churning = new SoakLoop(Duration.ofMillis(400), this::churn)) {
            Thread.sleep(Duration.ofSeconds(SHORT_LIFE_SECONDS));
            killAndRestart();
            growing = longLife(length.toSeconds() - 2 * SHORT_LIFE_SECONDS, List.of(sending, churning));
            killAndRestart();
            Thread.sleep(Duration.ofSeconds(SHORT_LIFE_SECONDS));
        }
        server.stop();
        ledger.settle(traffic.sent() - held - missed);
        System.out.printf(
                "%,d queries came and went, and slow subscribers missed %,d rows%n"
                        + "%,d packets sent: %,d in open windows at a kill; %,d while the server was down; %s%n",
                churn.submitted(), ledger.subscriberDrops(), traffic.sent(), held, missed, ledger);
        BenchException.requireEqual("what keeps growing", List.of(), growing);
    }

    private List<String> longLife(long seconds, List<SoakLoop> loops) throws IOException, InterruptedException {
        SoakGauges gauges = new SoakGauges();
        long start = System.nanoTime();
        long nextFlood = 0;
        long samples = Math.min(MOST_SAMPLES, seconds / SHORTEST_SAMPLE_SECONDS);
        for (int sample = 1; sample <= samples; sample++) {
            boolean full = sample % FULL_EVERY_SAMPLES == 4;
            if (full) {
                upsets.incrementAndGet();
                disk.fill();
            }
            long second;
            while ((second = Duration.ofNanos(System.nanoTime() - start).toSeconds()) < seconds * sample / samples) {
                if (second >= nextFlood) {
                    traffic.flood();
                    nextFlood = second + FLOOD_EVERY_SECONDS;
                }
                Thread.sleep(100);
            }
            if (full) {
                disk.free();
                upsets.incrementAndGet();
            }
            gauges.sample(second, server.pid(), disk.usedBytes());
            loops.forEach(SoakLoop::check);
        }
        return gauges.growing();
    }

    /** The link falls silent until the books balance, so that the sender alone knows what the kill costs. */
    private void killAndRestart() throws IOException, InterruptedException {
        synchronized (traffic) {
            ledger.settle(traffic.sent() - held - missed);
            upsets.incrementAndGet();
            long start = System.nanoTime();
            traffic.datagrams(BURST);
            server.kill();
            if (System.nanoTime() - start > SLACK.toNanos()) {
                throw new BenchException("the machine is too busy to kill the server before its windows close");
            }
            held += BURST;
            traffic.datagrams(BURST / 2);
            missed += BURST / 2;
            server.start();
            ledger.follow();
            upsets.incrementAndGet();
        }
    }

    private void churn() throws IOException {
        int before = upsets.get();
        try {
            churn.step();
        } catch (IOException | BenchException failure) {
            if (before % 2 == 0 && upsets.get() == before) {
                throw failure;
            }
        }
    }

    private static void printKinds(List<String> notices) {
        Map<String, Integer> kinds = new TreeMap<>();
        notices.forEach(line -> kinds.merge(line.replaceAll("\\d[\\d,]*", "N"), 1, Integer::sum));
        System.out.println("The server said:");
        kinds.forEach((line, times) -> System.out.printf("%7d  %s%n", times, line));
    }
}
