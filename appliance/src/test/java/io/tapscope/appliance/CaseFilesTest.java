package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Talk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the files in {@code src/test/cases}; the architecture page describes their form. */
class CaseFilesTest {
    @TempDir
    Path directory;

    @TestFactory
    List<DynamicTest> cases() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/cases"))) {
            for (Path file : files.sorted().toList()) {
                read(file, tests);
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    @Test
    void everyReadyQueryIsListedAndHasACase() throws IOException {
        String cases = Files.readString(Path.of("src/test/cases/ready.case"));
        String list = Invocation.of("queries").rows();
        try (Stream<Path> files = Files.list(Invocation.ROOT.resolve("queries"))) {
            assertThat(files).isNotEmpty().allSatisfy(file -> {
                String name = file.getFileName().toString().replace(".gsql", "");
                assertThat(cases).contains("[ready " + name);
                assertThat(list).containsPattern("(?m)^" + name + " +[A-Z]");
                assertThat(Invocation.of("queries", name).rows())
                        .isEqualTo(Files.readString(file))
                        .contains("PARAM");
            });
        }
        assertThat(Invocation.of("queries", "top-talker").err()).contains("top-talkers");
    }

    private void read(Path file, List<DynamicTest> tests) throws IOException {
        Path capture = null;
        Path schema = null;
        Path library = Files.createDirectory(directory.resolve(file.getFileName()));
        List<Object> command = new ArrayList<>();
        String text = Files.readString(file).replaceAll("(?m)^#.*\n", "");
        for (String section : text.strip().split("(?m)^(?=\\[[a-z])")) {
            List<String> heading =
                    List.of(section.substring(1, section.indexOf("]\n")).split(" "));
            String body = section.substring(section.indexOf('\n') + 1).stripTrailing();
            switch (heading.getFirst()) {
                case "packets" ->
                    capture = PacketLines.write(directory.resolve(tests.size() + ".pcap"), PcapWriter.ETHERNET, body);
                case "talks" -> {
                    capture = directory.resolve("talks.pcap");
                    Talk.writeAll(capture);
                }
                case "ready" -> {
                    command = new ArrayList<>(List.of("run", "--library", library, "-r", capture));
                    command.addAll(heading.subList(1, heading.size()));
                }
                case "file" -> {
                    Path written = library.resolve(heading.getLast());
                    Files.createDirectories(written.getParent());
                    Files.writeString(written, body + "\n");
                    schema = written.toString().endsWith(".schema") ? written : schema;
                    capture = written.toString().endsWith(".feed") ? written : capture;
                }
                case "rows", "error" -> {
                    Object[] words = command.toArray();
                    boolean error = heading.getFirst().equals("error");
                    tests.add(DynamicTest.dynamicTest(
                            file.getFileName() + " " + command, () -> check(words, error, body)));
                }
                default -> {
                    command = new ArrayList<>(heading);
                    command.addAll(
                            schema == null
                                    ? List.of("--library", library)
                                    : List.of("--library", library, "--schema", schema));
                    command.addAll(
                            heading.getFirst().equals("run")
                                    ? List.of("-r", capture, "-e", body)
                                    : List.of("-e", body));
                }
            }
        }
    }

    private static void check(Object[] words, boolean error, String expected) {
        Invocation result = Invocation.of(words);
        assertThat(error ? result.err() : result.rows())
                .as(Arrays.toString(words))
                .isEqualTo(expected + "\n");
        assertThat(result.status()).isEqualTo(error ? 2 : 0);
    }
}
