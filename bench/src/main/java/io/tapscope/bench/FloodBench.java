package io.tapscope.bench;

import io.tapscope.traffic.Flood;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Times a grouping of a flood by source, with a budget that makes it spill and with ample memory. */
final class FloodBench {
    private static final String BY_SOURCE = "SELECT srcIP, count(*), sum(len) FROM IP GROUP BY srcIP";

    private final String launcher;
    private final Path trace;
    private final int runs;
    private final Timer timer;
    private final Report report = new Report();

    FloodBench(Path launcher, Path work, int runs) {
        this.launcher = launcher.toString();
        this.runs = runs;
        trace = work.resolve("flood.pcap");
        timer = new Timer(work);
    }

    /** The main trace has so many {@code packets}; the flood has half as many, from a quarter as many sources. */
    void run(long packets, long seed) throws IOException, InterruptedException {
        Flood flood = new Flood(Math.toIntExact(packets / 2), Math.toIntExact(packets / 4), seed);
        flood.write(trace);
        Bench.settle(trace);
        report.heading(String.format(
                "A flood of %,d packets from %,d sources, whole process; the target for memory is 400 MiB",
                flood.packets(), flood.sources()));
        Timer.Result ample = measure(flood, "4g");
        report.slower("by source, in 64 MiB", measure(flood, "64m"), "in 4 GiB", ample, "3x");
        Files.delete(trace);
    }

    private Timer.Result measure(Flood flood, String memory) throws IOException, InterruptedException {
        Timer.Result result =
                timer.median(runs, launcher, "run", "-r", trace.toString(), "--memory", memory, "-e", BY_SOURCE);
        check(flood);
        return result;
    }

    /** Sorts the generator's packets by source, and compares each source's totals with the next line. */
    private void check(Flood flood) throws IOException {
        long[] packets = IntStream.range(0, flood.packets())
                .mapToLong(i -> Integer.toUnsignedLong(flood.sourceOf(i)) << Short.SIZE | flood.lengthOf(i))
                .sorted()
                .toArray();
        try (BufferedReader lines = Files.newBufferedReader(timer.output())) {
            lines.readLine();
            for (int from = 0, to; from < packets.length; from = to) {
                long source = packets[from] >> Short.SIZE;
                long bytes = 0;
                for (to = from; to < packets.length && packets[to] >> Short.SIZE == source; to++) {
                    bytes += packets[to] & 0xffff;
                }
                BenchException.requireEqual(
                        "a row of the flood",
                        dotted(source) + "," + (to - from) + "," + bytes,
                        String.valueOf(lines.readLine()));
            }
            BenchException.requireEqual(
                    "rows beyond the flood's", 0L, lines.lines().count());
        }
    }

    private static String dotted(long address) {
        return (address >> 24) + "." + (address >> 16 & 0xff) + "." + (address >> 8 & 0xff) + "." + (address & 0xff);
    }
}
