package io.tapscope.bench;

import io.tapscope.traffic.Trace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Times each file sink beside the same run with CSV on standard output. DuckDB reads the files back. */
public final class SinkBench {
    private static final String TENTH = " FROM IP WHERE time % 10 = 0";

    private final Path root;
    private final Path trace;
    private final Path out;
    private final int runs;
    private final Timer timer;
    private final Report report = new Report();

    SinkBench(Path root, Path work, int runs) {
        this.root = root;
        this.runs = runs;
        trace = work.resolve("sinks.pcap");
        out = work.resolve("out");
        timer = new Timer(work);
    }

    /** Has DuckDB carry out one statement. */
    public static void main(String[] args) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
                Statement statement = connection.createStatement()) {
            statement.execute(args[0]);
        }
    }

    void run(long packets, long seed) throws IOException, InterruptedException {
        Trace.write(trace, packets, seed);
        Bench.settle(trace);
        Answers expected = new Answers(trace);
        report.heading("File sinks, with the rows per minute and five-tuple; whole process, with a sync of each file");
        Timer.Result plain = timer.median(runs, command(trace, Question.FLOWS.gsql()));
        for (String kind : List.of("csv", "json", "parquet")) {
            Timer.Result sink = intoFiles(kind, Question.FLOWS.gsql());
            Path read = out.resolve("read");
            timer.once(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "--enable-native-access=ALL-UNNAMED",
                    "-cp",
                    root.resolve("target/launch/bench.jar") + File.pathSeparator + root.resolve("target/peers/*"),
                    SinkBench.class.getName(),
                    "COPY (FROM read_" + kind + "('" + out + "/*." + kind + "')) TO '" + read + "' (FORMAT csv)");
            expected.checkRows(Question.FLOWS, read, new PrefixList(1, 1));
            report.slower(kind + ", " + megabytes(kind) + " MB", sink, "CSV run", plain, "1.5x");
        }
        Timer.Result pcap = intoFiles("pcap", "SELECT packet" + TENTH);
        String totals = "SELECT count(*), sum(len), sum(caplen), sum(timestamp % 1000000000)" + TENTH;
        timer.once(command(trace, totals));
        String wanted = Files.readString(timer.output());
        timer.once(command(out, totals));
        BenchException.requireEqual("the packets of the pcap sink", wanted, Files.readString(timer.output()));
        report.slower("pcap, 10%, " + megabytes("pcapng") + " MB", pcap, "CSV run", plain, "1.5x");
        Bench.delete(out);
        Files.delete(trace);
    }

    private Timer.Result intoFiles(String kind, String gsql) throws IOException, InterruptedException {
        return timer.median(runs, out, command(trace, gsql, "--sink", kind + ":" + out + ",every=1m"));
    }

    private String[] command(Path input, String gsql, String... options) {
        Stream<String> run =
                Stream.of(root.resolve("scripts/tapscope").toString(), "run", "-r", input.toString(), "-e", gsql);
        return Stream.concat(run, Stream.of(options)).toArray(String[]::new);
    }

    private long megabytes(String extension) throws IOException {
        try (Stream<Path> files = Files.list(out)) {
            return files.filter(file -> file.toString().endsWith(extension))
                            .mapToLong(file -> file.toFile().length())
                            .sum()
                    / 1_000_000;
        }
    }
}
