package io.tapscope.bench;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tapscope.traffic.Sender;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Measures what a monitor adds to the CPU time of the whole machine, for each packet on a veth pair. The kernel's share
 * falls on the sender, so no process's own time would tell.
 */
final class OffloadBench {
    private static final String LINK = "test0";
    private static final long NANOS_PER_TICK = 10_000_000;

    private final Path launcher;
    private final Path work;
    private final long packets;
    private final int rounds;

    OffloadBench(Path launcher, Path work, long packets, int rounds) {
        this.launcher = launcher;
        this.work = work;
        this.packets = packets / 4;
        this.rounds = rounds;
    }

    void run() throws IOException, InterruptedException {
        System.out.printf(
                "%nCPU that the whole machine spends more for each of %,d packets, per minute and source;"
                        + " all counts agree%n",
                packets);
        try (TestHosts hosts = new TestHosts()) {
            hosts.connect(LINK);
            try (Sender sender = hosts.sender(LINK)) {
                for (int sources : new int[] {1000, 250_000}) {
                    compare(sender, sources);
                }
            }
        }
    }

    /** The monitors take turns, so that a change in the machine's speed touches them alike. */
    private void compare(Sender sender, int sources) throws IOException, InterruptedException {
        List<String> modes = List.of("none", "kernel", "xdp");
        double[] tcpdump = new double[rounds];
        double[][] added = new double[modes.size()][rounds];
        double[] toHost = new double[modes.size()];
        for (int round = 0; round < rounds; round++) {
            double alone = nanosPerPacket(sender, sources);
            Process peer = start(Peers.locate("tcpdump"), "-i", LINK, "-w", "/dev/null");
            tcpdump[round] = nanosPerPacket(sender, sources) - alone;
            stop(peer);
            for (int mode = 0; mode < modes.size(); mode++) {
                Path stats = work.resolve("stats.json");
                Process ours = start(
                        launcher.toString(),
                        "run",
                        "-i",
                        LINK,
                        "--offload",
                        modes.get(mode),
                        "--stats",
                        stats.toString(),
                        "-e",
                        Question.SOURCES.gsql());
                added[mode][round] = nanosPerPacket(sender, sources) - alone;
                stop(ours);
                JsonObject totals =
                        JsonParser.parseString(Files.readString(stats)).getAsJsonObject();
                long sent = packets + packets / 4;
                BenchException.requireEqual("packets in the rows under " + modes.get(mode), sent, packetsInRows());
                toHost[mode] =
                        Math.max(toHost[mode], totals.get("packets_to_host").getAsDouble() / (double) sent);
            }
        }
        System.out.printf("%,7d sources  tcpdump -w /dev/null %4.0f ns%n", sources, Timer.median(tcpdump));
        for (int mode = 0; mode < modes.size(); mode++) {
            System.out.printf(
                    "                 --offload %-10s %4.0f ns, %5.2f of tcpdump's%s; %.3f%% reach user space%n",
                    modes.get(mode),
                    Timer.median(added[mode]),
                    Timer.median(added[mode]) / Timer.median(tcpdump),
                    modes.get(mode).equals("kernel") ? " (target 0.5)" : "",
                    100 * toHost[mode]);
        }
    }

    /** A first, shorter flood warms the monitor. */
    private double nanosPerPacket(Sender sender, int sources) throws IOException {
        sender.flood(packets / 4, sources);
        long before = busyNanos();
        sender.flood(packets, sources);
        return (double) (busyNanos() - before) / (double) packets;
    }

    /** The kernel samples busy time, and measures idle time. */
    private static long busyNanos() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("/proc/stat"));
        long cores = lines.stream().filter(line -> line.matches("cpu\\d.*")).count();
        String[] ticks = lines.getFirst().split(" +", -1);
        return cores * System.nanoTime() - (Long.parseLong(ticks[4]) + Long.parseLong(ticks[5])) * NANOS_PER_TICK;
    }

    private Process start(String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectOutput(work.resolve("rows.csv").toFile())
                .start();
        String first = process.errorReader().readLine();
        if (first == null || !first.matches(".*(ready|listening).*")) {
            process.destroy();
            throw new BenchException(command[0] + " did not start: " + first);
        }
        return process;
    }

    private static void stop(Process process) throws InterruptedException {
        process.toHandle().destroy();
        process.waitFor();
    }

    private long packetsInRows() throws IOException {
        try (Stream<String> rows = Files.lines(work.resolve("rows.csv"))) {
            return rows.skip(1)
                    .mapToLong(row -> Long.parseLong(row.split(",", -1)[2]))
                    .sum();
        }
    }
}
