package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class ConfigTest {
    @TempDir
    Path directory;

    @Test
    void aServerTakesItsOptionsAndQueriesFromFilesAsEditorsSaveThem() throws Exception {
        Path queries = Files.createDirectory(directory.resolve("my queries"));
        Files.writeString(queries.resolve("sizes.gsql"), "\uFEFFSELECT len\r\nFROM IP\r\n");
        Files.writeString(queries.resolve(".#sizes.gsql"), "left by an editor");
        Files.writeString(queries.resolve("sizes.gsql.dpkg-old"), "left by an upgrade");
        Path config = Files.writeString(
                directory.resolve("a.conf"),
                "\uFEFF# Comment\r\n\r\nread -\r\n  queries = \"" + queries
                        + "\"  # why\r\n--memory=64m\r\nno-sharing # off\r\n");
        try (Child server = Child.of("serve", "--config", config, "--state", directory.resolve("state"))
                .ready()) {
            assertThat(server.err).hasSize(1);
            assertThat(Invocation.of("list", "--state", directory.resolve("state"), "--format", "json")
                            .rows()
                            .lines())
                    .singleElement()
                    .asString()
                    .contains("\"name\":\"sizes\"", "\"memory_limit_bytes\":16777216");
        }
    }

    @Test
    void theQueriesOfADirectorySeeTheFirstPacketAlsoAfterTheyChange() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 1000, 1);
        Path queries = Files.createDirectory(directory.resolve("queries"));
        Path state = directory.resolve("state");
        for (String column : List.of("len", "ttl")) {
            Files.writeString(queries.resolve("all.gsql"), "SELECT " + column + " FROM IP");
            try (var _ = Child.of("serve", "-r", trace, "--speed", 1e6, "--queries", queries, "--state", state)
                    .ready()) {
                assertThat(Invocation.of("watch", "all", "--from", "start", "--state", state)
                                .rows()
                                .lines())
                        .startsWith(column)
                        .hasSize(1001);
            }
        }
    }

    @Test
    void aQueryFileThatIsSavedAsUtf16KeepsItsEarlierText() throws Exception {
        Path queries = Files.createDirectory(directory.resolve("queries"));
        Path state = directory.resolve("state");
        for (var encoding : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16)) {
            Files.writeString(queries.resolve("all.gsql"), "SELECT len FROM IP", encoding);
            try (var _ = Child.of("serve", "-r", "-", "--queries", queries, "--state", state)
                    .ready()) {
                assertThat(Invocation.of("list", "--state", state).rows()).contains("all", "running");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            interfase eth0 | a.conf:2: unknown option 'interfase'; did you mean interface?
            memory | a.conf:2: memory needs a value
            no-sharing yes | a.conf:2: no-sharing takes no value
            config other.conf | a.conf:2: unknown option 'config'
            queries /nowhere | /nowhere: no such directory of queries
            """)
    void aWrongLineIsNamed(String line, String message) throws IOException {
        Path config = Files.writeString(directory.resolve("a.conf"), "read -\n" + line);
        Invocation refused = Invocation.of("serve", "--config", config, "--state", directory);
        assertThat(refused.err()).contains(message);
        assertThat(refused.status()).isEqualTo(2);
    }
}
