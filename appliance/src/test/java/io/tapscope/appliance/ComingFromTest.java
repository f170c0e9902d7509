package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Talk;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each query of the guide for users of other tools gives the answer of the command that it stands beside. */
@Timeout(90)
class ComingFromTest {
    private static final String PAGE = "docs/coming-from.md";

    private Bash bash;
    private Path trace;

    @BeforeEach
    void generate(@TempDir Path directory) throws IOException {
        bash = new Bash(directory);
        trace = directory.resolve("trace.pcap");
        Trace.write(trace, 3000, 1);
    }

    @Test
    void tcpdumpFindsTheSamePackets() throws IOException {
        Prerequisites.tool("tcpdump");
        for (List<String> pair : Docs.table(PAGE, "Filter")) {
            String query = "SELECT timestamp FROM " + pair.getLast();
            if (!pair.getFirst().contains("vlan")) {
                query = query.replace("WHERE ", "WHERE vlan IS NULL AND (") + ")";
            }
            assertSame(
                    query,
                    "tcpdump -n -tt --nano -r - '" + pair.getFirst() + "' <trace.pcap | cut -d' ' -f1 | tr -d .");
        }
    }

    @Test
    void tsharkPrintsTheSameFields() throws IOException {
        Prerequisites.tool("tshark");
        Talk.writeAll(trace);
        assertPairs("tshark -r trace.pcap -T fields");
    }

    @Test
    void nfdumpGivesTheSameTotals() throws IOException {
        Prerequisites.tool("nfdump");
        Prerequisites.tool("nfpcapd");
        String conversion = "nfpcapd -r trace.pcap -w flows";
        assertThat(Docs.page(PAGE)).contains(conversion);
        bash.run("mkdir flows && " + conversion);
        assertPairs("nfdump -R flows -q -N -6");
    }

    @Test
    void bothSpellingsOfGigascopesQueryAgreeAndTheExpressionsHaveTheirValues() throws IOException {
        List<String> spellings = Docs.blocks(PAGE, "sql");
        assertThat(rows(spellings.getFirst())).isNotEmpty().isEqualTo(rows(spellings.getLast()));
        for (List<String> row : Docs.table(PAGE, "Expression")) {
            assertThat(rows("SELECT " + row.getFirst() + " FROM IP LIMIT 1"))
                    .containsExactly(row.getLast().replace("NULL", ""));
        }
    }

    private void assertPairs(String start) throws IOException {
        for (List<String> pair : Docs.table(PAGE, "After `" + start + "`")) {
            assertSame(pair.getLast(), start + " " + pair.getFirst());
        }
    }

    private void assertSame(String query, String command) throws IOException {
        List<String> theirs = bash.run(command)
                .lines()
                .map(line -> line.strip().replaceAll("\\s+", ","))
                .sorted()
                .toList();
        assertThat(rows(query).stream().sorted().toList())
                .as(command)
                .isNotEmpty()
                .isEqualTo(theirs);
    }

    private List<String> rows(String query) {
        return Invocation.of("run", "-r", trace, "-e", query)
                .rows()
                .lines()
                .skip(1)
                .toList();
    }
}
