package io.tapscope.bench;

import io.tapscope.traffic.ServiceTrace;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Times the layer-7 streams and flows beside dnstop, tshark and argus, against what the generator has counted. */
final class ProtocolBench {
    private static final String TOP_NAMES =
            "SELECT qname, count(*) AS n FROM DNS WHERE NOT qr GROUP BY qname ORDER BY n DESC LIMIT 20";
    private static final String FLOWS = "SELECT start, time, srcIP, destIP, protocol, srcPort,"
            + " destPort, rtt, ending, packets, bytes FROM Flows(IP, 30, 60)";
    private static final int CONNECTIONS = 1_000_000;

    private final String launcher;
    private final Path trace;
    private final int runs;
    private final Timer timer;
    private final Peers peers;
    private final Report report = new Report();

    ProtocolBench(Path launcher, Path work, int runs) {
        this.launcher = launcher.toString();
        this.runs = runs;
        trace = work.resolve("protocols.pcap");
        timer = new Timer(work);
        peers = new Peers(timer, work, trace);
        Stream.of("dnstop", "tshark").forEach(Peers::locate);
    }

    /**
     * The main trace has so many {@code packets}; that of DNS has a quarter of them, and that of the web a twentieth.
     */
    void run(long packets, long seed) throws IOException, InterruptedException {
        report.heading("Layer 7 and flows, whole process, CSV to a file; our answers are the generator's");
        names(packets / 4, seed, 3);
        names(packets / 4, seed, 5);
        web(packets / 20, seed);
        flows(packets, seed);
        crowd();
    }

    /** dnstop cuts names to a number of labels, and each further one costs it a table. */
    private void names(long packets, long seed, int labels) throws IOException, InterruptedException {
        Map<String, Long> expected =
                ServiceTrace.dns(trace, packets, seed, labels).queryNames();
        Bench.settle(trace);
        Timer.Result ours = tapscope(TOP_NAMES);
        Map<String, Long> top = counts();
        BenchException.requireEqual("the highest counts", highest(expected), highest(top));
        top.forEach((name, count) -> BenchException.requireEqual(name, expected.getOrDefault(name, 0L), count));
        Timer.Result dnstop = timer.once(Peers.locate("dnstop"), "-l", Integer.toString(labels), trace.toString());
        String theirs = Files.readString(timer.output()).replaceAll(" +", " ");
        top.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(5)
                .forEach(entry -> BenchException.requireEqual(
                        "dnstop's " + entry, true, theirs.contains(entry.getKey() + " " + entry.getValue() + " ")));
        report.faster("top names, " + labels + " labels", ours, "dnstop", dnstop, "10x");
    }

    private void web(long packets, long seed) throws IOException, InterruptedException {
        ServiceTrace expected = ServiceTrace.web(trace, packets, seed);
        Bench.settle(trace);
        Timer.Result statuses = tapscope("SELECT host, status, count(*) FROM HTTP GROUP BY host, status");
        BenchException.requireEqual("statuses", expected.hostStatuses(), counts());
        report.faster(
                "HTTP status per host",
                statuses,
                "tshark",
                tshark(expected.hostStatuses(), "http.response -e http.response_for.uri -e http.response.code"),
                "30x");
        Timer.Result names = tapscope("SELECT sni, count(*) FROM TLS GROUP BY sni");
        BenchException.requireEqual("server names", expected.serverNames(), counts());
        report.faster(
                "TLS server names",
                names,
                "tshark",
                tshark(expected.serverNames(), "tls.handshake.type==1 -e tls.handshake.extensions_server_name"),
                "30x");
    }

    private void flows(long packets, long seed) throws IOException, InterruptedException {
        Trace.write(trace, packets, seed);
        Bench.settle(trace);
        Timer.Result ours = tapscope(FLOWS);
        try (Stream<String> lines = Files.lines(timer.output())) {
            BenchException.requireEqual(
                    "packets in flows",
                    packets,
                    lines.skip(1)
                            .mapToLong(line -> Long.parseLong(line.split(",", -1)[9]))
                            .sum());
        }
        report.faster("two-way flows", ours, "argus", peers.argus(packets), "8x");
    }

    private void crowd() throws IOException, InterruptedException {
        ServiceTrace.crowd(trace, CONNECTIONS);
        System.out.printf("%n%,d open connections, with the default budget; the target is 512 MiB%n", CONNECTIONS);
        for (String stream : List.of("Flows", "HTTP")) {
            Timer.Result result = timer.median(
                    1,
                    launcher,
                    "run",
                    "-r",
                    trace.toString(),
                    "-e",
                    "SELECT destPort, count(*) FROM " + stream + " GROUP BY 1");
            BenchException.requireEqual(stream, Map.of("80", (long) CONNECTIONS), counts());
            System.out.printf("%-24s %7.3f s %4d MiB%n", stream, result.seconds(), result.memoryKiB() >> 10);
        }
    }

    private Timer.Result tapscope(String gsql) throws IOException, InterruptedException {
        return timer.median(runs, launcher, "run", "-r", trace.toString(), "-e", gsql);
    }

    /** It prints a line for each message, and the counting is not timed. */
    private Timer.Result tshark(Map<String, Long> expected, String filterAndFields)
            throws IOException, InterruptedException {
        Timer.Result result = timer.once(Stream.concat(
                        Stream.of(
                                Peers.locate("tshark"),
                                "-n",
                                "-r",
                                trace.toString(),
                                "-T",
                                "fields",
                                "-E",
                                "separator=,",
                                "-Y"),
                        Stream.of(filterAndFields.split(" ", -1)))
                .toArray(String[]::new));
        Map<String, Long> found = new HashMap<>();
        Files.readAllLines(timer.output())
                .forEach(line -> found.merge(line.replaceAll("http://|/items/\\d+", ""), 1L, Long::sum));
        // It overlooks about one response in 10,000.
        long missed = 0;
        for (var count : expected.entrySet()) {
            missed += Math.abs(count.getValue() - found.getOrDefault(count.getKey(), 0L));
        }
        BenchException.requireEqual(
                "tshark is " + missed + " off",
                true,
                missed <= expected.values().stream().mapToLong(n -> n).sum() / 1000);
        return result;
    }

    /** The last column of the last result, by the others. */
    private Map<String, Long> counts() throws IOException {
        Map<String, Long> counts = new HashMap<>();
        Files.readAllLines(timer.output()).stream()
                .skip(1)
                .forEach(line -> counts.put(
                        line.substring(0, line.lastIndexOf(',')),
                        Long.valueOf(line.substring(line.lastIndexOf(',') + 1))));
        return counts;
    }

    private static List<Long> highest(Map<String, Long> counts) {
        return counts.values().stream()
                .sorted(Comparator.reverseOrder())
                .limit(20)
                .toList();
    }
}
