package io.tapscope.bench;

import static java.util.Objects.requireNonNull;

import io.tapscope.traffic.Flood;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Times synopses for each minute against the exact grouping by source, and watches their memory under floods. */
final class SynopsesBench {
    private static final int TOP = 10;
    private static final double RANK = 0.9;
    private static final String DISTINCT = "approx_count_distinct(srcIP)";
    private static final String QUANTILE = "quantile_of(len, " + RANK + ")";
    private static final String TOP_K = "top_k(srcIP, len, " + TOP + ")";
    private static final String ENTROPY = "entropy(srcIP, len)";

    private final String launcher;
    private final Path trace;
    private final int runs;
    private final Timer timer;
    private final Report report = new Report();

    /** For each minute, the bytes of each source and the packets of each length. */
    private final Map<Long, Map<InetAddress, Long>> sources = new HashMap<>();

    private final Map<Long, long[]> lengths = new HashMap<>();

    SynopsesBench(Path launcher, Path work, int runs) {
        this.launcher = launcher.toString();
        this.runs = runs;
        trace = work.resolve("synopses.pcap");
        timer = new Timer(work);
    }

    void run(long packets, long seed) throws IOException, InterruptedException {
        Trace.write(trace, packets, seed);
        compare("Synopses for each minute, whole process; all answers are within their bounds", false);
        for (long flooded : new long[] {packets / 20, packets / 2}) {
            new Flood(Math.toIntExact(flooded), Math.toIntExact(flooded / 2), seed).write(trace);
            compare(String.format("The same for a flood from %,d sources, in flat memory", flooded / 2), true);
        }
        Files.delete(trace);
    }

    private void compare(String heading, boolean isFlood) throws IOException, InterruptedException {
        Bench.settle(trace);
        sources.clear();
        lengths.clear();
        TracePacket.forEach(trace, packet -> {
            long minute = packet.second() / 60;
            sources.computeIfAbsent(minute, _ -> new HashMap<>())
                    .merge(packet.source(), (long) packet.length(), Long::sum);
            lengths.computeIfAbsent(minute, _ -> new long[1 << Short.SIZE])[packet.length()]++;
        });
        Timer.Result exact = time(Question.SOURCES.gsql());
        report.heading(heading + "; the exact grouping takes " + (exact.memoryKiB() >> 10) + " MiB");
        for (String call : List.of(DISTINCT, QUANTILE, TOP_K, ENTROPY)) {
            Timer.Result result = time("SELECT tb, " + call + " FROM IP GROUP BY time/60 AS tb");
            List<String[]> rows = Files.readAllLines(timer.output()).stream()
                    .skip(1)
                    .map(line -> line.split(",", -1))
                    .toList();
            // In an even flood, no source need stand out.
            if (!call.equals(TOP_K) || !isFlood) {
                BenchException.requireEqual(
                        call + ", rows", sources.size() * (call.equals(TOP_K) ? TOP : 1), rows.size());
            }
            rows.forEach(row ->
                    BenchException.requireEqual(call + " within bounds in " + List.of(row), true, holds(call, row)));
            report.slower(call.substring(0, call.indexOf('(')), result, "by source", exact, "2x");
        }
    }

    private boolean holds(String call, String[] row) {
        Map<InetAddress, Long> bytes = requireNonNull(sources.get(Long.valueOf(row[0])));
        double total = bytes.values().stream().mapToDouble(Long::doubleValue).sum();
        return switch (call) {
            case DISTINCT -> Math.abs(Double.parseDouble(row[1]) / bytes.size() - 1) < 0.03;
            case TOP_K -> {
                long excess = Long.parseLong(row[2]) - bytes.getOrDefault(InetAddress.ofLiteral(row[1]), 0L);
                yield excess >= 0 && excess <= Long.parseLong(row[3]) && excess < total / 1000;
            }
            case ENTROPY -> {
                double bits = bytes.values().stream()
                        .mapToDouble(own -> own / total * Math.log(total / own) / Math.log(2))
                        .sum();
                yield Math.abs(Double.parseDouble(row[1]) - bits) < 0.3;
            }
            default -> {
                long[] counts = requireNonNull(lengths.get(Long.valueOf(row[0])));
                int length = Integer.parseInt(row[1]);
                double packets = (double) LongStream.of(counts).sum();
                long below = LongStream.of(counts).limit(length).sum();
                yield below < (RANK + 0.01) * packets && below + counts[length] > (RANK - 0.01) * packets;
            }
        };
    }

    private Timer.Result time(String gsql) throws IOException, InterruptedException {
        return timer.median(runs, launcher, "run", "-r", trace.toString(), "-e", gsql);
    }
}
