package io.tapscope.appliance;

import static io.tapscope.appliance.Docs.blocks;
import static io.tapscope.appliance.Docs.page;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.PacketStream;
import io.tapscope.capture.field.Tally;
import io.tapscope.codegen.analyze.Surroundings;
import io.tapscope.codegen.function.Functions;
import io.tapscope.codegen.library.LibraryAggregates;
import io.tapscope.protocols.Protocols;
import io.tapscope.registry.plugin.Plugin;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.type.Column;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Talk;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples in the documentation run as printed, and its tables are complete. */
class DocumentationTest {
    @TempDir
    static Path directory;

    private static Path sample;

    @BeforeAll
    static void generate() throws IOException {
        sample = directory.resolve("trace.pcap");
        Trace.write(sample, 1000, 1);
    }

    @Test
    void theReadmeShowsWhatItsQueryPrints() throws IOException {
        String query = blocks("README.md", "sh").getFirst().split("\"")[1];
        assertThat(page("README.md"))
                .contains("```\n"
                        + Invocation.of("run", "-r", sample, "--format", "table", "-e", query)
                                .rows() + "```");
    }

    @Test
    void thePluginGivesWhatPlainGsqlDoes() throws IOException {
        Path classes = directory.resolve("classes");
        Path source = Files.writeString(
                Files.createDirectory(directory.resolve("example")).resolve("Example.java"),
                blocks("docs/plugins.md", "java").getFirst());
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-d", classes.toString(), source.toString()))
                .isZero();
        Files.writeString(
                Files.createDirectories(classes.resolve("META-INF/services")).resolve(Plugin.class.getName()),
                "example.Example\n");
        String query = blocks("docs/plugins.md", "sql").getFirst();
        String plain = "SELECT tb, if(destPort IN (80, 443), 'web', NULL) AS service, round(sqrt(avg(len *"
                + " len))) AS size FROM TCP GROUP BY time/60 AS tb, service";
        for (String extended : List.of(query.replace("10)", "1)"), query.replaceAll("every.*", "TCP"))) {
            assertThat(Invocation.of("run", "--plugin", classes, "-r", sample, "-e", extended)
                            .rows())
                    .isEqualTo(Invocation.of("run", "-r", sample, "-e", plain).rows());
        }
        assertThat(Invocation.of(
                                "run",
                                "--plugin",
                                classes,
                                "-r",
                                sample,
                                "-e",
                                "SELECT count(*) AS n FROM every(Packets, 10)")
                        .rows())
                .isEqualTo("n\n100\n");
        assertThat(Invocation.of("check", "--plugin", classes, "-e", "SELECT len FROM every(TCP, 0)")
                        .err())
                .contains("positive integer");
        Path logs = PacketLines.write(
                directory.resolve("logs.pcap"),
                PcapWriter.ETHERNET,
                "1 data:<13>hello udp:1,514 ip:10.0.0.1,10.0.0.2 eth\n2 data:noise udp:1,514 ip:10.0.0.1,10.0.0.2 eth");
        Invocation syslog =
                Invocation.of("run", "--plugin", classes, "-r", logs, "-e", "SELECT srcIP, priority, text FROM Syslog");
        assertThat(syslog.rows()).isEqualTo("srcIP,priority,text\n10.0.0.1,13,hello\n");
        assertThat(syslog.err()).contains("Syslog: no priority (1)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gsql", "joins", "sequences", "windows", "synopses", "memory", "overload"})
    void theQueriesOfTheReferenceGiveRows(String page) throws IOException {
        assertThat(blocks("docs/" + page + ".md", "sql"))
                .isNotEmpty()
                .allSatisfy(query -> assertThat(Invocation.of("run", "-r", sample, "-e", query)
                                .rows()
                                .lines())
                        .hasSizeGreaterThan(1));
    }

    @Test
    void theExampleOfSharingIsExplainedAsPrinted() throws IOException {
        String text = Invocation.of(
                        "explain", "-e", blocks("docs/sharing.md", "sql").getFirst())
                .rows();
        assertThat(page("docs/sharing.md")).contains("```\n" + text.substring(text.indexOf("shared\n")) + "```");
    }

    @Test
    void theJavaExampleRuns() throws Exception {
        Path source = Files.writeString(
                directory.resolve("Example.java"),
                blocks("docs/java-api.md", "java").getFirst());
        Process example =
                Invocation.java(source, sample).redirectErrorStream(true).start();
        assertThat(example.inputReader().lines().toList())
                .anyMatch(line -> line.matches("10\\..* sent \\d+"))
                .endsWith("Read 1000 packets");
    }

    @Test
    void aJvmWithoutTheFlagsIsToldThem() throws Exception {
        List<String> examples = blocks("docs/java-api.md", "java");
        for (String example : List.of(examples.getFirst(), examples.getLast())) {
            Path source = Files.writeString(directory.resolve("Bare.java"), example);
            ProcessBuilder java = Invocation.java("-XX:TieredStopAtLevel=1", source, sample, directory.resolve("bare"));
            java.command().removeIf(word -> word.startsWith("--add-"));
            List<String> words = List.of(java.start().errorReader().readLine().split(" "));
            assertThat(words.stream().filter(word -> word.startsWith("--add-")))
                    .hasSize(example.contains("Server") ? 4 : 1)
                    .allMatch(page("docs/java-api.md")::contains);
        }
    }

    @Test
    void theServerExampleRuns() throws Exception {
        Path source = Files.writeString(
                directory.resolve("Standing.java"),
                blocks("docs/java-api.md", "java").getLast());
        Process example =
                Invocation.java(source, sample, directory.resolve("state")).start();
        assertThat(example.inputReader().lines().toList()).isNotEmpty().allMatch(line -> line.matches("\\d+ packets"));
        assertThat(example.waitFor()).isZero();
    }

    @Test
    void everyFieldAndStreamIsDescribedAsTheTableHasIt() throws IOException {
        String page = page("docs/packets.md");
        PacketStream.ALL.forEach(
                stream -> assertThat(page).contains("| `" + stream.name() + "` | " + stream.description()));
        for (Field field : Fields.columns()) {
            assertThat(Invocation.of("fields").rows()).contains("  " + field.name() + " ");
            if (!field.inner()) {
                assertThat(page)
                        .contains("| `" + field.name() + "` | " + field.column().type() + " | " + field.description());
            }
        }
    }

    @Test
    void everyProtocolIsDescribedAsItsDecoderHasItAndTheExamplesGiveRows() throws IOException {
        String page = page("docs/protocols.md");
        for (Protocol protocol : new Protocols().protocols()) {
            assertThat(page).contains("| `" + protocol.name() + "` | " + protocol.description());
            List<Column> columns = protocol.attributes().columns();
            for (int i = 0; i < columns.size(); i++) {
                assertThat(page)
                        .contains("| `" + columns.get(i).name() + "` | "
                                + columns.get(i).type() + " | "
                                + protocol.attributes().description(i));
            }
        }
        Path talks = directory.resolve("talks.pcap");
        Talk.writeAll(talks);
        assertThat(blocks("docs/protocols.md", "sql"))
                .isNotEmpty()
                .allSatisfy(query -> assertThat(Replay.of(query, talks).rows()).isNotEmpty());
    }

    @Test
    void everyFunctionAndOptionIsListed() throws IOException {
        String reference =
                page("docs/gsql.md") + page("docs/joins.md") + page("docs/sequences.md") + page("docs/synopses.md");
        Stream.of(Functions.names(), LibraryAggregates.NAMES, Surroundings.ownNames())
                .flatMap(List::stream)
                .forEach(name -> assertThat(reference).containsPattern("(?i)`" + name + "[(`]"));
        String manual = page("docs/command-line.md") + page("docs/server.md");
        for (String command : List.of("run", "serve", "submit", "list", "watch", "set", "stats", "drop")) {
            Pattern.compile("--(?!help)[a-z-]+")
                    .matcher(Invocation.of(command, "--help").rows())
                    .results()
                    .forEach(option -> assertThat(manual).contains("`" + option.group()));
        }
        for (Tally tally : Tally.values()) {
            assertThat(page("docs/capture.md")).contains("| `" + tally.column() + "` | " + tally.description());
        }
    }
}
