package io.tapscope.bench;

import static java.util.Objects.requireNonNull;

import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Many queries at once, in the three workloads of "On-the-fly sharing for streamed aggregation", and sliding windows.
 */
final class SharingBench {
    private static final int QUERIES = 256;
    private static final int TRACE_SECONDS = 300;

    /** The single queries that the whole set is compared with. */
    private static final int SINGLES = 5;

    private final Path launcher;
    private final Path work;
    private final Path trace;
    private final int runs;
    private final Timer timer;
    private final Report report = new Report();

    /** For the text of each condition, the packets and bytes of each second. */
    private final Map<String, long[][]> expected = new HashMap<>();

    SharingBench(Path launcher, Path work, int runs) {
        this.launcher = launcher;
        this.work = work;
        this.runs = runs;
        trace = work.resolve("sharing.pcap");
        timer = new Timer(work);
    }

    void run(long packets, long seed) throws IOException, InterruptedException {
        Trace.write(trace, packets, seed);
        Bench.settle(trace);
        SplittableRandom random = new SplittableRandom(seed);
        List<SlidingQuery> windows = distinct(() -> SlidingQuery.withRandomWindow(SlidingQuery.Condition.TCP, random));
        List<SlidingQuery> predicates =
                distinct(() -> new SlidingQuery(SlidingQuery.Condition.random(random), 300, 60));
        List<SlidingQuery> both = predicates.stream()
                .map(query -> SlidingQuery.withRandomWindow(query.condition(), random))
                .toList();
        count(Stream.concat(windows.stream().limit(1), predicates.stream())
                .map(SlidingQuery::condition)
                .toList());
        report.heading(QUERIES + " sliding aggregates, whole process, CSV to files; all answers agree");
        workload("different windows", windows, true);
        workload("different predicates", predicates, false);
        workload("both differ", both, true);
        SlidingQuery.Condition tcp = SlidingQuery.Condition.TCP;
        report.slower(
                "range 300, slide 1",
                time(List.of(new SlidingQuery(tcp, 300, 1)), "", runs),
                "tumbling",
                tumbling(),
                "1.5x");
        Files.delete(trace);
    }

    private void workload(String title, List<SlidingQuery> queries, boolean hasSlices)
            throws IOException, InterruptedException {
        List<Timer.Result> singles = new ArrayList<>();
        for (SlidingQuery query : queries.subList(0, SINGLES)) {
            singles.add(time(List.of(query), "", Math.min(runs, 3)));
        }
        singles.sort(Comparator.comparingDouble(Timer.Result::seconds));
        Timer.Result shared = time(queries, "", runs);
        Timer.Result unshared = time(queries, "", 1, "--no-sharing");
        report.slower(title, shared, "one", singles.get(SINGLES / 2), "4x");
        report.faster("", shared, "unshared", unshared, "10x");
        if (hasSlices) {
            String paned = "DEFINE { slices paned; } ";
            report.faster("  paired, shared", shared, "paned", time(queries, paned, runs), "");
            report.faster("  paired, unshared", unshared, "paned", time(queries, paned, 1, "--no-sharing"), "");
        }
    }

    private Timer.Result tumbling() throws IOException, InterruptedException {
        return timer.median(
                runs,
                launcher.toString(),
                "run",
                "-r",
                trace.toString(),
                "-e",
                "SELECT tb, count(*), sum(len) FROM IP WHERE " + SlidingQuery.Condition.TCP.gsql()
                        + " GROUP BY time/300 AS tb");
    }

    private Timer.Result time(List<SlidingQuery> queries, String define, int times, String... options)
            throws IOException, InterruptedException {
        Path script = Files.write(
                work.resolve("query1.gsql"),
                queries.stream().map(query -> define + query.gsql() + ";").toList());
        Path out = work.resolve("rows");
        List<String> command = new ArrayList<>(List.of(
                launcher.toString(), "run", "-r", trace.toString(), "--out", out.toString(), script.toString()));
        command.addAll(List.of(options));
        Timer.Result result = timer.median(times, out, command.toArray(String[]::new));
        for (int i = 0; i < queries.size(); i++) {
            SlidingQuery query = queries.get(i);
            Answers.checkGroups(
                    query.gsql(),
                    out.resolve("query" + (i + 1) + ".csv"),
                    query.rows(requireNonNull(expected.get(query.condition().gsql()))));
        }
        return result;
    }

    private void count(List<SlidingQuery.Condition> conditions) throws IOException {
        long[][][] totals = new long[conditions.size()][TRACE_SECONDS][2];
        TracePacket.forEach(trace, packet -> {
            for (int i = 0; i < totals.length; i++) {
                if (conditions.get(i).test().test(packet)) {
                    long[] second = totals[i][(int) (packet.second() - Trace.START_SECONDS)];
                    second[0]++;
                    second[1] += packet.length();
                }
            }
        });
        for (int i = 0; i < totals.length; i++) {
            expected.put(conditions.get(i).gsql(), totals[i]);
        }
    }

    private static List<SlidingQuery> distinct(Supplier<SlidingQuery> next) {
        Map<String, SlidingQuery> queries = new LinkedHashMap<>();
        while (queries.size() < QUERIES) {
            SlidingQuery query = next.get();
            queries.putIfAbsent(query.gsql(), query);
        }
        return List.copyOf(queries.values());
    }
}
