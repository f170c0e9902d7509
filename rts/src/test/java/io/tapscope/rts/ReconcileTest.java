package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.codegen.parse.Script;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ReconcileTest {
    private static final Script BASE = script("base", "SELECT time, count(*) AS n FROM UDP GROUP BY time");
    private static final Script WIDER = script("base", "SELECT time, count(*) AS n, sum(len) FROM UDP GROUP BY time");
    private static final Script READER = script("above", "PARAM { k int = 1; } SELECT n * $k FROM base");
    private static final Script OTHER = script("other", "SELECT len FROM UDP");

    @TempDir
    Path state;

    @Test
    void theServerFollowsItsScriptsAcrossRestarts() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.server.reconcile(List.of(READER, BASE, OTHER, script("wrong", "SELECT lenn FROM UDP")));
            assertThat(fed.notices).singleElement().asString().contains("wrong.gsql is not running", "lenn");
            fed.server.set("above", Map.of("k", "7"));
            fed.submit("own", "SELECT len FROM TCP");
            fed.send(1, 53, 2);
        }
        try (FedServer fed = new FedServer(state)) {
            fed.server.reconcile(List.of(READER, WIDER));
            assertThat(fed.notices).isEmpty();
            assertThat(names(fed)).containsExactlyInAnyOrder("base", "above", "own");
            assertThat(fed.server.status("base").text()).isEqualTo(WIDER.text());
            fed.send(2, 53, 3);
            assertThat(fed.rowsOf("above")).isEqualTo("[[14], [21]]");
        }
    }

    @Test
    void aWrongChangeOrAForeignReaderLeavesTheEarlierTextRunning() throws Exception {
        try (FedServer fed = new FedServer(state)) {
            fed.server.reconcile(List.of(BASE, READER, OTHER));
            fed.server.drop("other");
            fed.server.reconcile(List.of(script("base", "SELEKT"), READER, OTHER));
            assertThat(fed.notices).singleElement().asString().contains("base.gsql keeps its earlier text");
            assertThat(names(fed)).containsExactlyInAnyOrder("base", "above", "other");
            fed.submit("own", "SELECT * FROM above");
            fed.server.reconcile(List.of(WIDER, READER, OTHER));
            assertThat(fed.notices.getLast()).contains("base.gsql stays as it was, since it is read by own");
            assertThat(fed.server.status("base").text()).isEqualTo(BASE.text());
        }
    }

    @Test
    void aScriptThatOnlyMakesWayKeepsTheBudgetAndValuesOfEachQuery() throws Exception {
        Script two = script("above", READER.text() + "; DEFINE { query_name twin; } " + READER.text());
        try (FedServer fed = new FedServer(state)) {
            fed.server.reconcile(List.of(BASE, two));
            fed.server.set("above", Map.of("k", "7"), 3 << 20);
            long usual = fed.server.status("twin").limits().memoryBytes();

            fed.server.reconcile(List.of(WIDER, two));

            assertThat(fed.server.status("above").limits().memoryBytes()).isEqualTo(3 << 20);
            assertThat(fed.server.status("twin").limits().memoryBytes()).isEqualTo(usual);
            fed.send(1, 53, 2);
            assertThat(fed.rowsOf("above") + fed.rowsOf("twin")).isEqualTo("[[14]][[2]]");
        }
    }

    private static Stream<String> names(FedServer fed) {
        return fed.server.list().stream().map(QueryStatus::name);
    }

    private static Script script(String name, String text) {
        return new Script(text, name + ".gsql", name);
    }
}
