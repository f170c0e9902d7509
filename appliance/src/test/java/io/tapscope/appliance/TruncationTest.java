package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.appliance.cli.CommandLine;
import io.tapscope.appliance.cli.Console;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A file that is cut short under a reader is an error that names it. A fault that the JVM misses would end this one.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TruncationTest {
    /** More than the rings hold, so a replay whose output stands still cannot have finished. */
    private static final int PACKETS = 40_000;

    private static final String PADDING = "x".repeat(1000);

    @TempDir
    Path directory;

    /** A negative length counts from the end. Within the last page, a read gives zeros and no fault. */
    @ParameterizedTest
    @CsvSource({
        "capture, 1, 0, 0",
        "capture, 2, 0, 30000001",
        "capture, 2, 3000000, 4096",
        "capture, 1, 1000000, -10",
        "feed, 1, 0, 0",
        "feed, 2, 3000000, -10"
    })
    void aRunEndsWithAnError(String kind, int threads, long afterOutputBytes, long length) throws IOException {
        List<String> words = new ArrayList<>(List.of("run", "--threads", "" + threads, "--memory", "32m"));
        Path file = input(kind, words);
        words.addAll(List.of("-e", kind.equals("feed") ? "SELECT * FROM Log" : "SELECT time, UDP_data FROM UDP"));
        OutputStream cutter = new OutputStream() {
            private long written;

            @Override
            public void write(int one) throws IOException {
                write(new byte[1], 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int count) throws IOException {
                if (written <= afterOutputBytes && written + count > afterOutputBytes) {
                    cut(file, length);
                }
                written += count;
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console =
                new Console(Path.of("/dev/null"), cutter, Console.Kind.FILE, new PrintStream(err, true, UTF_8), false);

        assertThat(new CommandLine(console).execute(words)).as(err::toString).isOne();
        assertThat(err.toString(UTF_8))
                .startsWith("tapscope: " + file + ": the file shrank")
                .hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({"capture, 0", "feed, 100"})
    void aServerEndsWithAnError(String kind, long length) throws Exception {
        List<String> words = new ArrayList<>(List.of("serve", "--state", directory + "/state"));
        Path file = input(kind, words);
        try (Child server = Child.of(words.toArray()).ready()) {
            cut(file, length);

            assertThat(server.status()).isOne();
            assertThat(server.err.getLast()).startsWith("tapscope: " + file + ": the file shrank");
        }
    }

    private static void cut(Path file, long length) throws IOException {
        try (var open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(length < 0 ? open.length() + length : length);
        }
    }

    /** Writes one with a thousand packets or lines a second, and adds its arguments. */
    private Path input(String kind, List<String> words) throws IOException {
        Path file = directory.resolve(kind);
        words.addAll(List.of("-r", file.toString()));
        if (kind.equals("feed")) {
            Path schema = Files.writeString(
                    directory.resolve("schema"), "STREAM Log { llong t (increasing, milliseconds); string text; }");
            words.addAll(List.of("--schema", schema.toString()));
            return Files.write(
                    file,
                    IntStream.range(0, PACKETS).mapToObj(i -> i + "," + PADDING).toList());
        }
        Frame frame = Frame.payload(PADDING.getBytes(UTF_8))
                .udp(1, 2)
                .ip("10.0.0.1", "10.0.0.2")
                .ethernet();
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int i = 0; i < PACKETS; i++) {
                out.write(i * 1_000_000L, frame);
            }
        }
        return file;
    }
}
