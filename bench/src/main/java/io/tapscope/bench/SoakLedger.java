package io.tapscope.bench;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tapscope.appliance.control.Request;
import io.tapscope.appliance.output.Format;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the server says became of the packets. It subscribes, since the journals have holes where the disk was full. One
 * count is light enough for the kernel, and the other passes through a group for each source.
 */
final class SoakLedger {
    private static final String PLAIN = "plain";
    private static final String SOURCES = "sources";
    private static final String SUMMED = "summed";
    private static final String HEALTH = "CaptureStats";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final SoakServer server;
    private final Map<String, Long> totals = new ConcurrentHashMap<>();
    private final Map<String, Long> positions = new ConcurrentHashMap<>();
    private final List<CompletableFuture<Void>> watches = new ArrayList<>();

    SoakLedger(SoakServer server) throws IOException {
        this.server = server;
        server.submit(PLAIN, "SELECT time, count(*) AS n FROM IP GROUP BY time", 0, List.of());
        server.submit(SOURCES, "SELECT time, srcIP, count(*) AS k FROM IP GROUP BY time, srcIP", 0, List.of());
        server.submit(SUMMED, "SELECT time, sum(k) AS n FROM sources GROUP BY time", 0, List.of());
    }

    /** Goes on where the last life of the server ended. */
    void follow() {
        watches.forEach(CompletableFuture::join);
        watches.clear();
        for (String name : List.of(PLAIN, SUMMED, HEALTH)) {
            watches.add(LiveBench.inBackground(() -> watch(name)));
        }
    }

    /** Waits until each count, with the losses that were reported for it, is that of the packets offered. */
    void settle(long offered) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (accounted(PLAIN, PLAIN) != offered || accounted(SUMMED, SOURCES) != offered) {
            watches.forEach(watch -> watch.getNow(null));
            if (System.nanoTime() - deadline > 0) {
                throw new BenchException(String.format("%,d packets were offered, but %s", offered, this));
            }
            Thread.sleep(50);
        }
    }

    long subscriberDrops() {
        return total("subscriber_drops");
    }

    @Override
    public String toString() {
        return String.format(
                "%,d dropped by the kernel; %,d counted and %,d lost in rings or late; by source %,d and %,d",
                total("kernel_drops"), total(PLAIN), total("lost " + PLAIN), total(SUMMED), total("lost " + SOURCES));
    }

    private long accounted(String counter, String reader) {
        return total(counter) + total("lost " + reader) + total("kernel_drops");
    }

    private long total(String key) {
        return totals.getOrDefault(key, 0L);
    }

    private void watch(String name) {
        String from = positions.getOrDefault(name, 0L).toString();
        try {
            server.call(
                    new Request.Subscribe(name, Format.JSON, from, true),
                    text -> text.lines().forEach(line -> book(name, line)));
        } catch (IOException _) {
            // The server was killed. Had it not been, the books would not balance.
        }
    }

    private void book(String name, String line) {
        JsonObject row = JsonParser.parseString(line).getAsJsonObject();
        BenchException.requireEqual(
                "the next row of " + name,
                positions.merge(name, 1L, Long::sum) - 1,
                row.get("position").getAsLong());
        if (!name.equals(HEALTH)) {
            totals.merge(name, row.get("n").getAsLong(), Long::sum);
            return;
        }
        for (String column : List.of("kernel_drops", "subscriber_drops")) {
            totals.merge(column, row.get(column).getAsLong(), Long::sum);
        }
        if (!row.get("query").isJsonNull()) {
            long lost = row.get("ring_drops").getAsLong() + row.get("late").getAsLong();
            totals.merge("lost " + row.get("query").getAsString(), lost, Long::sum);
        }
    }
}
