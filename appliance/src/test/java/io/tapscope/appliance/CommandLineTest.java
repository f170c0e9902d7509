package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tapscope.appliance.cli.CommandLine;
import io.tapscope.appliance.cli.Console;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Trace;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class CommandLineTest {
    private static final String COUNT = "SELECT count(*) AS n FROM IP";
    private static final String PACKET = " udp:1,2 ip:10.0.0.1,10.0.0.2 eth\n";

    @TempDir
    Path directory;

    private Path capture;

    @BeforeEach
    void writeCapture() throws IOException {
        String lines = "1" + PACKET + "15" + PACKET + "16" + PACKET + "9" + PACKET + "17 as:0x88cc eth\n18"
                + PACKET.replace("eth", "patch:0,44 eth");
        capture = PacketLines.write(directory.resolve("in.pcap"), PcapWriter.ETHERNET, lines);
    }

    @Test
    void theSummaryAndStatisticsCountSkippedPacketsAndFaults() throws IOException {
        Path stats = directory.resolve("stats.json");
        Invocation run =
                Invocation.of("run", "-r", capture, "--stats", stats, "-e", "SELECT sum(len / (time - 1)) FROM IP");
        assertThat(run.err())
                .contains("1 division by zero gave NULL")
                .containsPattern("Read 6 packets in .* ms; skipped 1 not IP, 1 with a malformed IP header.");
        JsonObject json = JsonParser.parseString(Files.readString(stats)).getAsJsonObject();
        assertThat(Stream.of("packets", "bytes", "skipped", "divisions_by_zero", "late")
                        .map(key -> json.get(key).getAsInt()))
                .containsExactly(6, 360, 2, 1, 0);
        assertThat(json.getAsJsonArray("nodes")
                        .get(0)
                        .getAsJsonObject()
                        .get("level")
                        .getAsString())
                .isEqualTo("low");
    }

    @Test
    void statisticsNeverOverwriteACapture() throws IOException {
        byte[] before = Files.readAllBytes(capture);
        assertThat(Invocation.of("run", "-r", capture, "--stats", capture, "-e", COUNT)
                        .status())
                .isEqualTo(2);
        assertThat(capture).hasBinaryContent(before);
    }

    @Test
    void outWritesEveryQueryAndRefusesToOverwrite() throws IOException {
        Path queries = Files.writeString(
                directory.resolve("all-ip.gsql"),
                COUNT + "; DEFINE { query_name twice; } SELECT 2 * n AS m FROM all_ip;");
        Path out = directory.resolve("out");
        assertThat(Invocation.of("run", "-r", capture, queries, "--out", out).rows())
                .isEmpty();
        assertThat(out.resolve("all_ip.csv")).hasContent("n\n4");
        Files.delete(out.resolve("all_ip.csv"));
        Invocation again = Invocation.of("run", "-r", capture, queries, "--out", out);
        assertThat(again.status()).isEqualTo(1);
        assertThat(again.err()).contains("twice.csv exists already");
        assertThat(out.resolve("twice.csv")).hasContent("m\n8");
        assertThat(out.resolve("all_ip.csv")).doesNotExist();
    }

    @Test
    void aQueryFileWorksAsWindowsSavesIt() throws IOException {
        String text = "\ufeff-- caf\u00e9\r\nSELECT\u00a0count(*)\tAS n\r\nFROM IP;\r\n\r\n";
        assertThat(Invocation.of("run", "-r", capture, Files.writeString(directory.resolve("q.gsql"), text))
                        .rows())
                .isEqualTo("n\n4\n");
        Invocation wide =
                Invocation.of("check", Files.writeString(directory.resolve("q.gsql"), text, StandardCharsets.UTF_16LE));
        assertThat(wide.err()).contains("save a query as UTF-8");
    }

    @Test
    void aCutFileSucceedsWithAWarningAndADamagedOneFails() throws IOException {
        byte[] bytes = Files.readAllBytes(capture);
        Invocation cut = Invocation.of("run", "-r", Files.write(capture, Arrays.copyOf(bytes, 200)), "-e", COUNT);
        assertThat(cut.rows()).isEqualTo("n\n2\n");
        assertThat(cut.err()).contains("warning: " + capture + " at offset 176: cut off");
        bytes[111] = 1;
        Invocation damaged = Invocation.of("run", "-r", Files.write(capture, bytes), "-e", COUNT);
        assertThat(damaged).extracting(Invocation::status, Invocation::out).containsExactly(1, "n\n1\n");
        assertThat(damaged.err()).contains(capture + " at offset 100: damaged").doesNotContain("Exception");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            2 | rnu                            | did you mean run?
            2 | run -e Q                       | no input
            2 | run -r F                       | no query
            2 | run -r F Q                     | put -e before it
            2 | run -r F F -e Q                | put a capture after its own -r
            2 | run -r F -e Q --thread 2       | did you mean --threads?
            2 | run -r F -e Q --threads 0      | --threads must be from 1 to 256
            2 | run -r F -e Q --memory lots    | takes a size such as 256m
            2 | run -r F -e Q --format xml     | takes table, csv, json, parquet or pcap
            2 | run -r F -e Q --show query     | did you mean query1?
            2 | run -r F -e Q --param a        | takes NAME=VALUE
            2 | run -r F -e                    | --execute needs a value
            2 | fields TPC                     | did you mean TCP?
            1 | run -r missing.pcap -e Q       | missing.pcap: no such file
            """)
    void aWrongCommandLineNamesTheCause(int status, String line, String message) {
        Map<String, Object> placeholders = Map.of("F", capture, "Q", COUNT);
        Invocation run = Invocation.of(Stream.of(line.split(" "))
                .map(word -> placeholders.getOrDefault(word, word))
                .toArray());
        assertThat(run).extracting(Invocation::status, Invocation::out).containsExactly(status, "");
        assertThat(run.err()).contains(message);
    }

    @Test
    void standardInputIsExactFromAFileAndReportsLatePacketsFromAPipe() throws Exception {
        ProcessBuilder command = Invocation.java(
                Main.class.getName(), "run", "-r", "-", "-e", "SELECT count(*) FROM IP GROUP BY time/10");
        Process piped = command.start();
        try (OutputStream in = piped.getOutputStream()) {
            Files.copy(capture, in);
        }
        assertThat(piped.inputReader().lines()).containsExactly("Cnt", "1", "2");
        assertThat(piped.errorReader().readLine()).contains("1 packet came after its window had closed");
        assertThat(piped.waitFor()).isEqualTo(3);

        Process redirected = command.redirectInput(capture.toFile()).start();
        assertThat(redirected.inputReader().lines()).containsExactly("Cnt", "2", "2");
        assertThat(redirected.waitFor()).isZero();
    }

    @Test
    void aClosedPipeEndsTheRunQuietlyButAFullDiskIsAnError() throws Exception {
        Trace.write(capture, 20_000, 1);
        ProcessBuilder command = Invocation.java(Main.class.getName(), "run", "-r", capture, "-e", "SELECT * FROM IP");
        Process piped = command.start();
        assertThat(piped.inputReader().readLine()).startsWith("time,");
        piped.getInputStream().close();
        assertThat(piped.getErrorStream()).isEmpty();
        assertThat(piped.waitFor()).isZero();

        Process full = command.redirectOutput(new File("/dev/full")).start();
        assertThat(full.errorReader().readLine()).contains("cannot write the rows");
        assertThat(full.waitFor()).isEqualTo(1);
    }

    @Test
    void aLongReplayOnATerminalShowsProgressAndErasesIt() throws IOException {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        OutputStream untilTheBarShows = new OutputStream() {
            @Override
            public void write(int value) {
                while (!err.toString(UTF_8).contains("s left")) {
                    LockSupport.parkNanos(10_000_000);
                }
            }
        };
        Console console =
                new Console(capture, untilTheBarShows, Console.Kind.FILE, new PrintStream(err, true, UTF_8), true);
        assertThat(new CommandLine(console).execute(List.of("run", "-r", "-", "-e", "SELECT len FROM IP LIMIT 0")))
                .isZero();
        assertThat(err.toString(UTF_8)).containsPattern("\\[#+-*] \\d+%, \\d+ s left\r\033\\[KRead 6 packets");
    }
}
