package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.Await;
import java.io.Writer;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class PrometheusTest {
    @TempDir
    Path directory;

    @Test
    void promtoolAcceptsHealthAndTheLatestWindowWithinItsCap() throws Exception {
        Prerequisites.tool("promtool");
        try (WebServer web = new WebServer(
                directory, HttpClient.newBuilder(), "--destination", "archive=" + directory.resolve("archive"))) {
            submit(
                    web,
                    "DEFINE { query_name q; sink 'prometheus,series=4'; }"
                            + " SELECT tb, UDP_data, destPort, count(*) AS n,"
                            + " avg(len) AS size FROM UDP GROUP BY time/300 AS tb, UDP_data, destPort"
                            + " ORDER BY n DESC, destPort");
            submit(
                    web,
                    "DEFINE { query_name timeless; sink 'prometheus'; } SELECT destPort, count(*) AS n FROM UDP"
                            + " GROUP BY time/300, destPort");
            submit(web, Exports.documented("sql").getFirst());
            web.send(1, 53, "a\"} 1\n");
            web.send(2, 53, "a\"} 1\n");
            web.send(3, 54, "b");
            web.send(4, 55, "c");
            StandingSinkTest.send(web, 330, 331);
            Await.until(() ->
                    results(web, "q").size() == 4 && results(web, "timeless").size() == 3);
            assertThat(results(web, "q"))
                    .contains(
                            "{column=\"n\",dest_port=\"53\",query=\"q\",udp_data=\"a\\\"} 1\\\\x0a\"} 2.0",
                            "{column=\"size\",dest_port=\"54\",query=\"q\",udp_data=\"b\"} 60.0");
            String text = scrape(web);
            assertThat(text)
                    .contains(
                            "\ntapscope_packets_total 6.0\n",
                            "\ntapscope_query_rows_total{query=\"q\"} 3.0\n",
                            "\ntapscope_sink_lost_rows_total{query=\"q\",sink=\"prometheus,series=4\"} 1.0\n");
            Process promtool = new ProcessBuilder("promtool", "check", "metrics")
                    .redirectErrorStream(true)
                    .start();
            try (Writer in = promtool.outputWriter(UTF_8)) {
                in.write(text);
            }
            assertThat(promtool.inputReader().lines()).isEmpty();
            assertThat(promtool.waitFor()).isZero();

            StandingSinkTest.send(web, 590, 591);
            Await.until(() -> results(web, "talkers").isEmpty());
            assertThat(results(web, "timeless")).hasSize(3);
            StandingSinkTest.send(web, 600, 601);
            Await.until(() ->
                    results(web, "q").size() == 2 && results(web, "timeless").size() == 1);
            assertThat(results(web, "timeless"))
                    .containsExactly("{column=\"n\",dest_port=\"53\",query=\"timeless\"} 4.0");
            web.call("DELETE", "/queries/q", "");
            assertThat(scrape(web)).doesNotContain("query=\"q\"");
            assertThat(web.call(
                            "POST",
                            "/queries",
                            "{'text': 'SELECT srcIP AS job, len FROM IP', 'sinks': ['prometheus']}"))
                    .contains("job cannot be a label");
        }
        Path config = Files.writeString(
                directory.resolve("prometheus.yml"), Exports.documented("yaml").getFirst());
        assertThat(Exports.tool("promtool", "check", "config", config)).anyMatch(line -> line.contains("SUCCESS"));
    }

    private static void submit(WebServer web, String query) {
        assertThat(Invocation.of("submit", "--state", web.state, "-e", query).rows())
                .isNotEmpty();
    }

    private static String scrape(WebServer web) throws Exception {
        String token = "Bearer " + web.token("token-read-only");
        return web.call(web.request("GET", "/metrics", "").setHeader("Authorization", token))
                        .replaceFirst("^200 ", "") + "\n";
    }

    private static List<String> results(WebServer web, String query) throws Exception {
        return scrape(web)
                .lines()
                .filter(line -> line.startsWith("tapscope_result{") && line.contains("query=\"" + query + "\""))
                .map(line -> line.substring("tapscope_result".length()))
                .toList();
    }
}
