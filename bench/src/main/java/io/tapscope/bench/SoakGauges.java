package io.tapscope.bench;

import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Samples what one process holds, and judges whether that levels off. It never asks for a garbage collection. */
final class SoakGauges {
    private static final double TOLERATED_GROWTH = 1.05;

    /** The {@code noise} is what the queries that happen to run can add. */
    private record Gauge(String title, int noise) {}

    private static final List<Gauge> GAUGES = List.of(
            new Gauge("resident MiB", 16),
            new Gauge("metaspace MiB", 2),
            new Gauge("classes", 200),
            new Gauge("threads", 4),
            new Gauge("descriptors", 16),
            new Gauge("mappings", 20),
            new Gauge("state MiB", 4));

    private final List<long[]> samples = new ArrayList<>();

    SoakGauges() {
        System.out.printf("%7s", "second");
        GAUGES.forEach(gauge -> System.out.printf("%15s", gauge.title()));
        System.out.println();
    }

    void sample(long second, long pid, long stateBytes) throws IOException {
        Path process = Path.of("/proc/" + pid);
        String status = Files.readString(process.resolve("status"));
        String metaspace =
                TestHosts.run(System.getProperty("java.home") + "/bin/jcmd " + pid + " VM.metaspace scale=1");
        long[] sample;
        try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
            sample = new long[] {
                number(status, "VmRSS:\\s+(\\d+)") >> 10,
                number(metaspace, "Both:.*committed, +(\\d+) bytes.* used") >> 20,
                number(metaspace, "loaders, (\\d+) classes"),
                number(status, "Threads:\\s+(\\d+)"),
                descriptors.count(),
                Files.readAllLines(process.resolve("maps")).size(),
                stateBytes >> 20
            };
        }
        samples.add(sample);
        System.out.printf("%7d", second);
        for (long value : sample) {
            System.out.printf("%,15d", value);
        }
        System.out.println();
    }

    /** The titles of those whose median in the last third is above that in the second. The first is for warming up. */
    List<String> growing() {
        List<String> growing = new ArrayList<>();
        System.out.println("Medians of each third:");
        for (int i = 0; i < GAUGES.size(); i++) {
            Gauge gauge = GAUGES.get(i);
            System.out.printf("%15s%,9.0f%,9.0f%,9.0f%n", gauge.title(), median(i, 0), median(i, 1), median(i, 2));
            if (median(i, 2) > Math.max(median(i, 1) * TOLERATED_GROWTH, median(i, 1) + gauge.noise())) {
                growing.add(gauge.title());
            }
        }
        return growing;
    }

    private double median(int gauge, int third) {
        return Timer.median(samples.subList(samples.size() * third / 3, samples.size() * (third + 1) / 3).stream()
                .mapToDouble(sample -> sample[gauge])
                .toArray());
    }

    private static long number(String text, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        if (!found.find()) {
            throw new BenchException("no " + pattern + " in " + text);
        }
        return Long.parseLong(found.group(1));
    }
}
