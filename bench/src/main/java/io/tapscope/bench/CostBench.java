package io.tapscope.bench;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.ZstdOutputStream;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.Tapscope;
import io.tapscope.traffic.Flood;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Runs each ready query and each operator once through every interface, format and kind of traffic, changing one of
 * those at a time, and ranks them by their time beside that of the plain aggregate.
 */
final class CostBench {
    private static final String PLAIN = "aggregate";
    private static final int SMALL_PACKETS = 1000;

    private final Path launcher;
    private final Path work;
    private final Path capture;
    private final Timer timer;
    private final Map<String, Path> queries = new TreeMap<>();
    private final Map<String, Map<String, Double>> columns = new LinkedHashMap<>();

    @FunctionalInterface
    private interface Way {
        void run(Path query) throws IOException, InterruptedException;
    }

    CostBench(Path root, Path work) throws IOException {
        this.work = work;
        launcher = root.resolve("scripts/tapscope");
        capture = work.resolve("costs.pcap");
        timer = new Timer(work);
        for (String directory : List.of("queries", "bench/operators")) {
            try (Stream<Path> files = Files.list(root.resolve(directory))) {
                files.forEach(file -> queries.put(file.getFileName().toString().replace(".gsql", ""), file));
            }
        }
        Files.writeString(work.resolve("customers.txt"), "10.0.0.0/9|1\n10.128.0.0/9|2\n2001:db8::/32|3\n");
    }

    void run(long packets, long seed) throws IOException, InterruptedException {
        Trace.write(capture, SMALL_PACKETS, seed);
        throughEachInterface("1k ");
        Trace.write(capture, packets, seed);
        throughEachInterface("");
        Path converted = work.resolve("costs.converted");
        timer.once(
                launcher.toString(), "run", "--read=" + capture, "--format=pcap", "-e", "SELECT packet FROM Packets");
        Files.move(timer.output(), converted);
        fromFile("pcapng", converted);
        try (OutputStream out = new ZstdOutputStream(Files.newOutputStream(converted))) {
            Files.copy(capture, out);
        }
        fromFile("zstd", converted);
        Files.delete(converted);
        Trace.write(List.of(capture), packets, seed + 1, Trace.Variant.IPV6_ONLY);
        fromFile("IPv6", capture);
        Trace.write(List.of(capture), packets, seed + 2, Trace.Variant.TUNNELLED);
        fromFile("VXLAN", capture);
        new Flood((int) packets, (int) (packets / 10), seed + 3).write(capture);
        fromFile("flood", capture);
        Files.delete(capture);
        print();
    }

    private void throughEachInterface(String size) throws IOException, InterruptedException {
        fromFile(size + "run", capture);
        measure(size + "serve", this::serve);
        measure(size + "API", this::embed);
    }

    private void fromFile(String heading, Path file) throws IOException, InterruptedException {
        Bench.settle(file);
        measure(
                heading,
                query -> timer.despiteLoss(
                        launcher.toString(), "run", "--read=" + file, "--library=" + work, query.toString()));
    }

    /** From the server's start until the last row is in its journal. */
    private void serve(Path query) throws IOException, InterruptedException {
        Path standing = Files.createDirectories(work.resolve("standing"));
        Files.copy(query, standing.resolve("costly.gsql"), StandardCopyOption.REPLACE_EXISTING);
        Bench.delete(work.resolve("state"));
        List<String> options =
                List.of("--read=" + capture, "--speed=1000000000", "--library=" + work, "--queries=" + standing);
        try (ServerProcess server = new ServerProcess(launcher, work.resolve("state"), options)) {
            server.awaitEnd();
        }
    }

    private void embed(Path query) throws IOException {
        try (Tapscope tapscope = Tapscope.open(Source.files(List.of(capture)).withLibrary(work), Settings.defaults())) {
            tapscope.add(Files.readString(query)).subscribe(_ -> {});
            tapscope.run();
        }
    }

    /** All else is a multiple of the plain aggregate, so that counts with its best of three runs. */
    private void measure(String heading, Way way) throws IOException, InterruptedException {
        Map<String, Double> seconds = new HashMap<>();
        for (String name : Stream.concat(Stream.of(PLAIN, PLAIN), queries.keySet().stream())
                .toList()) {
            long start = System.nanoTime();
            way.run(requireNonNull(queries.get(name)));
            seconds.merge(name, (System.nanoTime() - start) / 1e9, Math::min);
        }
        columns.put(heading, seconds);
        String worst = Collections.max(seconds.entrySet(), Map.Entry.comparingByValue())
                .getKey();
        System.out.printf(
                "%s: %s takes %.2f s, and %s %.2f s%n", heading, PLAIN, seconds.get(PLAIN), worst, seconds.get(worst));
    }

    private void print() {
        System.out.printf("%nThe plain aggregate in seconds, and the others as multiples of it%n%-20s", "");
        columns.keySet().forEach(heading -> System.out.printf("%9s", heading));
        System.out.printf("%n%-20s", PLAIN);
        columns.values().forEach(seconds -> System.out.printf("%9.2f", seconds.get(PLAIN)));
        Comparator<String> byCost =
                Comparator.comparingDouble(name -> -ratio(requireNonNull(columns.get("run")), name));
        for (String name : queries.keySet().stream()
                .filter(name -> !name.equals(PLAIN))
                .sorted(byCost)
                .toList()) {
            System.out.printf("%n%-20s", name);
            columns.values().forEach(seconds -> System.out.printf("%9.1f", ratio(seconds, name)));
        }
        System.out.println();
    }

    private static double ratio(Map<String, Double> seconds, String name) {
        return requireNonNull(seconds.get(name)) / requireNonNull(seconds.get(PLAIN));
    }
}
