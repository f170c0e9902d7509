package io.tapscope.bench;

import static java.util.Objects.requireNonNull;

import io.tapscope.traffic.Trace;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Times whole processes side by side on generated traces, checks that their answers agree, and prints the ratios.
 * Arguments: the checkout, and then the options of {@code scripts/bench}.
 */
public final class Bench {
    private static final List<String> PARTS = List.of(
            "files",
            "protocols",
            "sharing",
            "flood",
            "synopses",
            "mining",
            "sinks",
            "cluster",
            "costs",
            "card",
            "live",
            "offload",
            "console");

    /** This part writes into the documentation, so it runs only when it is named. */
    private static final String FIGURES = "figures";

    /** This one takes half an hour, so it too runs only when it is named. */
    private static final String SOAK = "soak";

    private static final int SMALL_PACKETS = 1000;
    private static final int SMALL_RUNS = 21;

    private final Path root;
    private final Path work;
    private final int runs;
    private final long minutes;
    private final Path trace;
    private final Timer timer;
    private final PrefixList prefixes = new PrefixList(1_000_000, 1);
    private final Report report = new Report();

    private Bench(Path root, Path work, int runs, long minutes) {
        this.root = root;
        this.work = work;
        this.runs = runs;
        this.minutes = minutes;
        trace = work.resolve("main.pcap");
        timer = new Timer(work);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Map<String, Long> options = new HashMap<>(Map.of("--packets", 20_000_000L, "--seed", 1L, "--runs", 7L));
        String part = args.length > 1 && (PARTS.contains(args[1]) || args[1].equals(FIGURES)) ? args[1] : "";
        if (args.length > 1 && args[1].equals(SOAK)) {
            part = SOAK;
            options.put("--minutes", 30L);
        }
        for (int i = part.isEmpty() ? 1 : 2; i < args.length; i += 2) {
            if (!options.containsKey(args[i]) || i + 1 == args.length || !args[i + 1].matches("[1-9][0-9]{0,11}")) {
                System.err.println("usage: scripts/bench [PART] [--packets N] [--seed N] [--runs N]");
                System.err.println("The parts are " + String.join(", ", PARTS) + " and " + FIGURES + ".");
                System.err.println("scripts/bench " + SOAK + " [--minutes N] soaks a live server.");
                System.exit(2);
            }
            options.put(args[i], Long.valueOf(args[i + 1]));
        }
        Path root = Path.of(args[0]);
        Path work = Files.createTempDirectory(root.resolve("target"), "bench");
        boolean done = false;
        try {
            Bench bench = new Bench(
                    root,
                    work,
                    requireNonNull(options.get("--runs")).intValue(),
                    options.getOrDefault("--minutes", 0L));
            for (String each : part.isEmpty() ? PARTS : List.of(part)) {
                bench.run(each, requireNonNull(options.get("--packets")), requireNonNull(options.get("--seed")));
            }
            done = true;
        } catch (BenchException failure) {
            System.err.println("bench: " + failure.getMessage());
        } finally {
            delete(work);
        }
        System.exit(done ? 0 : 1);
    }

    private void run(String part, long packets, long seed) throws IOException, InterruptedException {
        if (part.matches("live|offload|console|soak")
                && !System.getProperty("user.name").equals("root")) {
            throw new BenchException("the part " + part + " makes network namespaces, so it needs root");
        }
        Path launcher = root.resolve("scripts/tapscope");
        switch (part) {
            case "files" -> files(packets, seed);
            case "protocols" -> new ProtocolBench(launcher, work, runs).run(packets, seed);
            case "sharing" -> new SharingBench(launcher, work, runs).run(packets, seed);
            case "flood" -> new FloodBench(launcher, work, runs).run(packets, seed);
            case "synopses" -> new SynopsesBench(launcher, work, runs).run(packets, seed);
            case "mining" -> new MiningBench(launcher, work, runs).run(seed);
            case "sinks" -> new SinkBench(root, work, runs).run(packets, seed);
            case "cluster" -> new ClusterBench(launcher, work, runs).run(packets, seed);
            case "costs" -> new CostBench(root, work).run(packets, seed);
            case FIGURES -> new MiningFigures(root, work).run();
            case "live" -> new LiveBench(launcher, work, packets, timer).run();
            case SOAK -> SoakBench.run(launcher, work, minutes, seed);
            case "console" -> new ConsoleBench(launcher, work).run();
            case "offload" -> new OffloadBench(launcher, work, packets, runs).run();
            default -> {
                Path shorter = work.resolve("card.pcap");
                Trace.write(shorter, packets / 4, seed);
                new CardBench(shorter).run();
            }
        }
    }

    private void files(long packets, long seed) throws IOException, InterruptedException {
        Peers peers = new Peers(timer, work, trace);
        System.out.printf("Generating %,d packets with seed %d%n", packets, seed);
        Trace.write(trace, packets, seed);
        settle(trace);
        Answers expected = new Answers(trace);

        Timer.Result tcpdump = peers.countSyns(runs, expected);
        Timer.Result argus = peers.argus(expected.packets());
        Timer.Result nfpcapd = peers.nfpcapd(expected);
        Timer.Result syns = tapscope(Question.SYNS, trace, runs, expected);
        Timer.Result sources = tapscope(Question.SOURCES, trace, runs, expected);
        Timer.Result flows = tapscope(Question.FLOWS, trace, runs, expected);

        prefixes.write(work.resolve("prefixes.txt"));
        Timer.Result handshakes = tapscope(Question.HANDSHAKES, trace, runs, expected);
        Timer.Result networks = tapscope(Question.PREFIXES, trace, runs, expected);
        Timer.Result sessions = tapscope(Question.SESSIONS, trace, runs, expected);
        Path small = work.resolve("small.pcap");
        Trace.write(small, SMALL_PACKETS, seed);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String benchJar = root.resolve("target/launch/bench.jar").toString();
        Timer.Result bare = timer.median(SMALL_RUNS, java, "-cp", benchJar, Nothing.class.getName());
        Timer.Result start = tapscope(Question.SOURCES, small, SMALL_RUNS, new Answers(small));

        report.heading("Whole process, CSV to a file; all answers agree");
        report.faster(Question.SYNS, syns, "tcpdump", tcpdump, "3x");
        report.faster(Question.SOURCES, sources, "argus", argus, "16x");
        report.faster(Question.SOURCES, sources, "nfpcapd", nfpcapd, "2x");
        report.faster(Question.FLOWS, flows, "argus", argus, "10x");
        report.faster(Question.FLOWS, flows, "nfpcapd", nfpcapd, "2x");
        report.slower("a 1,000-packet file", start, "bare JVM", bare, "8x");
        report.slower(Question.HANDSHAKES.title(), handshakes, "by source", sources, "2x");
        report.slower(Question.PREFIXES.title(), networks, "by source", sources, "2x");
        report.faster(Question.SESSIONS, sessions, "argus", argus, "8x");
        feed(packets, seed, java, benchJar);
        report.warm("the trace", new WarmRuns(trace, packets, runs));
        Trace.write(List.of(trace), packets, seed, Trace.Variant.SMALLEST);
        settle(trace);
        report.warm("frames of 60 bytes", new WarmRuns(trace, packets, runs));
    }

    private void feed(long rows, long seed, String java, String benchJar) throws IOException, InterruptedException {
        Path csv = work.resolve("log.csv");
        Map<List<Object>, long[]> expected = LogFeed.write(csv, rows, seed);
        settle(csv);
        String schema =
                Files.writeString(work.resolve("log.schema"), LogFeed.SCHEMA).toString();
        Timer.Result ours = timer.median(
                runs,
                root.resolve("scripts/tapscope").toString(),
                "run",
                "--schema",
                schema,
                "-r",
                csv.toString(),
                "-e",
                Question.FEED.gsql());
        Answers.checkGroups(Question.FEED, timer.output(), expected);
        String classPath = benchJar + File.pathSeparator + root.resolve("target/peers/*");
        Timer.Result duck = timer.median(
                runs,
                java,
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath,
                LogFeed.class.getName(),
                csv.toString());
        Answers.checkGroups(Question.FEED, timer.output(), expected);
        report.faster(
                Question.FEED,
                ours,
                "DuckDB",
                duck,
                String.format("4 M rows/s; it reads %.1f M", rows / ours.seconds() / 1e6));
    }

    /** A file or a directory with all in it, if it exists. */
    static void delete(Path path) throws IOException {
        try (Stream<Path> files = Files.exists(path) ? Files.walk(path) : Stream.of()) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    /** Or the write-back would compete with the first runs. */
    static void settle(Path file) throws IOException {
        try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
            written.force(true);
        }
    }

    private Timer.Result tapscope(Question question, Path file, int times, Answers expected)
            throws IOException, InterruptedException {
        String launcher = root.resolve("scripts/tapscope").toString();
        Timer.Result result = timer.median(
                times, launcher, "run", "-r", file.toString(), "--library", work.toString(), "-e", question.gsql());
        expected.checkRows(question, timer.output(), prefixes);
        return result;
    }

    /** The bare JVM start. */
    public static final class Nothing {
        private Nothing() {}

        public static void main(String[] args) {}
    }
}
