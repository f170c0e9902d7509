package io.tapscope.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tapscope.traffic.Browser;
import io.tapscope.traffic.Sender;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Measures the web console, and what it costs capture, while it shows windows of 100,000 rows from a live link. */
final class ConsoleBench {
    private static final String LINK = "test0";
    private static final int PORT = 8080;
    private static final int SOURCES = 100_000;
    private static final int PACKETS_PER_SECOND = 500_000;
    private static final int BURST = 1000;
    private static final int WINDOW_SECONDS = 2;
    private static final int SLACK_SECONDS = 1;
    private static final int SECONDS = 60;
    private static final String QUERY =
            "SELECT tb, srcIP, count(*) AS packets, sum(len) AS bytes FROM IP GROUP BY time/" + WINDOW_SECONDS
                    + " AS tb, srcIP";

    private final Path launcher;
    private final Path work;
    private final AtomicBoolean isDone = new AtomicBoolean();
    private volatile long sent;

    ConsoleBench(Path launcher, Path work) {
        this.launcher = launcher;
        this.work = work;
    }

    void run() throws IOException, InterruptedException {
        System.out.printf(
                "%nThe console on a window of %,d rows every %d s, for %d s%n", SOURCES, WINDOW_SECONDS, SECONDS);
        try (TestHosts hosts = new TestHosts()) {
            hosts.connect(LINK);
            // Without offload, every packet needs the capture thread, which competes with the browser.
            try (Sender sender = hosts.sender(LINK);
                    ServerProcess server =
                            new ServerProcess(launcher, work.resolve("console"), LINK, "none", "--http", "" + PORT);
                    Browser browser = new Browser(Map.of())) {
                server.submit("sources", QUERY);
                long start = System.nanoTime();
                CompletableFuture<Void> traffic = LiveBench.inBackground(() -> send(sender, start));
                try {
                    watch(browser, server);
                } finally {
                    isDone.set(true);
                    traffic.join();
                }
                double rate = sent * 1e9 / (System.nanoTime() - start);
                server.dropAndCheck(new Timer(work), "sources", "sum(packets)", sent);
                System.out.printf("%,d packets at %,.0f a second: none lost, and all are in the rows%n", sent, rate);
            }
        }
    }

    private static void watch(Browser browser, ServerProcess server) throws IOException, InterruptedException {
        Thread.sleep(Duration.ofSeconds(3 * WINDOW_SECONDS));
        long cpuBefore = server.cpuNanos();
        Thread.sleep(Duration.ofSeconds(SECONDS / 3));
        double alone = (server.cpuNanos() - cpuBefore) / 1e7 / (SECONDS / 3.0);
        browser.signIn(
                PORT,
                "queries/sources",
                Files.readString(server.state.resolve("token-read-only")).strip());
        browser.find("[aria-rowcount='" + (SOURCES + 1) + "']");
        browser.driver().manage().timeouts().scriptTimeout(Duration.ofSeconds(2 * SECONDS));
        cpuBefore = server.cpuNanos();
        try (InputStream script = requireNonNull(ConsoleBench.class.getResourceAsStream("operator.js"))) {
            Map<?, ?> times = (Map<?, ?>)
                    browser.evaluate(new String(script.readAllBytes(), UTF_8), SECONDS, WINDOW_SECONDS, SLACK_SECONDS);
            print("from one frame to the next", times, "frame");
            print("a jump to another row shows", times, "scroll");
            print("a sort by address shows", times, "sort");
            print("a window shows, after its end and the slack", times, "window");
        }
        System.out.printf(
                "the server takes %.0f%% of a core, and %.0f%% with no console%n",
                (server.cpuNanos() - cpuBefore) / 1e7 / SECONDS, alone);
    }

    private void send(Sender sender, long startNanos) throws IOException {
        for (long packets = BURST; !isDone.get(); packets += BURST) {
            sender.flood(BURST, SOURCES);
            sent = packets;
            LockSupport.parkNanos(startNanos + packets * 1_000_000_000 / PACKETS_PER_SECOND - System.nanoTime());
        }
    }

    private static void print(String what, Map<?, ?> times, String kind) {
        List<Double> millis = ((List<?>) requireNonNull(times.get(kind)))
                .stream().map(time -> ((Number) time).doubleValue()).toList();
        System.out.printf("%-45s%s, of %d%n", what, LiveBench.spread(millis), millis.size());
    }
}
