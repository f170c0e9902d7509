package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpServer;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class WebhookTest {
    @TempDir
    Path directory;

    private final List<Post> posts = new CopyOnWriteArrayList<>();
    private volatile int status = 200;
    private HttpServer receiver;
    private String address;

    private record Post(String path, String key, JsonObject body, int status) {}

    @BeforeEach
    void listen() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            try (exchange) {
                int answer = status;
                posts.add(new Post(
                        exchange.getRequestURI().getPath(),
                        exchange.getRequestHeaders().getFirst("Idempotency-Key"),
                        JsonParser.parseString(
                                        new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                                .getAsJsonObject(),
                        answer));
                if (answer == 0) {
                    return;
                }
                exchange.getResponseHeaders().set("Location", "/elsewhere");
                exchange.sendResponseHeaders(answer, -1);
            }
        });
        receiver.start();
        address = "http://localhost:" + receiver.getAddress().getPort() + "/SECRET";
    }

    @AfterEach
    void stop() {
        receiver.stop(0);
    }

    @Test
    void alertsWaitOutAnOutageAndOnlyRefusedOnesAreGivenUp() throws Exception {
        try (WebServer web = new WebServer(directory, HttpClient.newBuilder(), "--destination", "oncall=" + address)) {
            web.call(
                    "POST",
                    "/queries",
                    "{'name': 'q', 'text': 'SELECT time, UDP_data FROM UDP WHERE destPort = 53',"
                            + " 'sinks': ['webhook:oncall,tries=2']}");
            status = 307;
            alert(web, 1, "refused");
            Await.until(() -> StandingSinkTest.sinkOf(web).get("lost").getAsLong() == 1);
            assertThat(posts).extracting(Post::path).containsExactly("/SECRET", "/SECRET");
            status = 0;
            alert(web, 2, "<!channel> @all ```\n");
            Await.until(() -> StandingSinkTest.sinkOf(web).toString().contains("does not answer"));
            status = 503;
            alert(web, 3, "later");
            Await.until(() -> StandingSinkTest.sinkOf(web).toString().contains("status 503"));
            status = 204;
            Await.until(
                    () -> StandingSinkTest.sinkOf(web).toString().contains("\"behind\":0,\"lost\":1,\"trouble\":null"));
            assertThat(web.child.err + web.call("GET", "/queries", "") + web.call("GET", "/metrics", ""))
                    .contains("works again")
                    .doesNotContain("SECRET");
        }
        List<Post> accepted = posts.stream().filter(post -> post.status == 204).toList();
        assertThat(accepted).hasSize(2);
        assertThat(accepted.getFirst().key).isEqualTo(posts.get(2).key).isNotEqualTo(accepted.getLast().key);
        assertThat(accepted.getFirst().body.get("text").getAsString())
                .isEqualTo("q: 1 row\n```\ntime=20 UDP_data=\\x3c!channel\\x3e \\x40all \\x60\\x60\\x60\\x0a\n```");
        assertThat(accepted.getLast().body.toString())
                .endsWith("\"query\":\"q\",\"position\":2,\"rows\":[{\"time\":30,\"UDP_data\":\"later\"}]}");
    }

    @Test
    void theDocumentedAlertIsPostedAndTsharkFindsTheSecondsBeforeIt() throws Exception {
        Path capture = directory.resolve("flood.pcap");
        try (PcapWriter writer = new PcapWriter(capture, PcapWriter.ETHERNET)) {
            for (int second = 0; second < 60; second++) {
                for (int i = 0; i < (second == 32 || second == 37 ? 100 : 1); i++) {
                    writer.write(second * 1_000_000_000L + i, syn("10.0.0.2"));
                }
                writer.write(second * 1_000_000_000L + 1000, syn("10.0.0.3"));
            }
        }
        Path archive = directory.resolve("archive");
        Object[] command = {
            "run",
            "-r",
            capture,
            "-e",
            Exports.documented("sql").getLast(),
            "--destination",
            "oncall=" + address,
            "--destination",
            "archive=" + archive
        };
        assertThat(Invocation.of(command).rows()).isEmpty();
        assertThat(posts.stream().flatMap(post -> post.body.getAsJsonArray("rows").asList().stream()))
                .map(row -> row.getAsJsonObject().get("alerted").getAsInt())
                .containsExactly(35, 40);
        assertThat(Exports.tool(
                        "tshark",
                        "-n",
                        "-r",
                        archive.resolve(Exports.names(archive).getFirst()),
                        "-T",
                        "fields",
                        "-e",
                        "frame.time_epoch"))
                .hasSize(20 + 2 * 99)
                .isEqualTo(Exports.tool(
                        "tshark",
                        "-n",
                        "-r",
                        capture,
                        "-T",
                        "fields",
                        "-e",
                        "frame.time_epoch",
                        "-Y",
                        "ip.dst == 10.0.0.2 && frame.time_relative >= 20 && frame.time_relative < 40"));
    }

    @Test
    void aReplayWhoseRowsAreRefusedFails() throws Exception {
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 10, 1);
        status = 404;
        Invocation run = Invocation.of(
                "run", "-r", trace, "-e", "SELECT count(*) FROM IP", "--sink", "webhook:" + address + ",tries=1");
        assertThat(run.err()).contains("1 is lost", "status 404").doesNotContain("SECRET");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void theUserInAnAddressIsSentAsBasicAuthentication() throws Exception {
        List<String> given = new CopyOnWriteArrayList<>();
        receiver.createContext("/SECRET", exchange -> {
            try (exchange) {
                given.add(exchange.getRequestHeaders().getFirst("Authorization"));
                exchange.sendResponseHeaders(204, -1);
            }
        });
        Path trace = directory.resolve("trace.pcap");
        Trace.write(trace, 10, 1);
        String sink = "webhook:" + address.replace("//", "//Aladdin:open%20sesame@");
        assertThat(Invocation.of("run", "-r", trace, "-e", "SELECT count(*) FROM IP", "--sink", sink)
                        .rows())
                .isEmpty();
        assertThat(given).containsExactly("Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==");
    }

    @Test
    void anAddressWithoutANameIsRefusedAndNotRepeated() {
        Invocation serve = Invocation.of("serve", "-r", "-", "--state", directory, "--destination", address);
        assertThat(serve.err()).contains("NAME=PLACE").doesNotContain("SECRET");
    }

    @Test
    void theServerAnswersWhileADropWaitsForItsSink() throws Exception {
        CompletableFuture<Void> posted = new CompletableFuture<>();
        CompletableFuture<Void> answer = new CompletableFuture<>();
        receiver.createContext("/SECRET", exchange -> {
            try (exchange) {
                posted.complete(null);
                answer.join();
                exchange.sendResponseHeaders(204, -1);
            }
        });
        try (WebServer web = new WebServer(directory, HttpClient.newBuilder(), "--destination", "oncall=" + address)) {
            web.call("POST", "/queries", "{'name': 'q', 'text': 'SELECT time FROM UDP', 'sinks': ['webhook:oncall']}");
            alert(web, 1, "");
            posted.get();
            CompletableFuture<Invocation> drop =
                    CompletableFuture.supplyAsync(() -> Invocation.of("drop", "q", "--state", directory));
            Await.until(() -> web.call("GET", "/queries", "").equals("200 []"));
            assertThat(web.call("GET", "/metrics", "")).startsWith("200 ");
            assertThat(drop).isNotDone();
            answer.complete(null);
            assertThat(drop.get().status()).isZero();
            assertThat(web.child.err).noneMatch(line -> line.contains("rows behind"));
        } finally {
            answer.complete(null);
        }
    }

    private static Frame syn(String target) {
        return Frame.payload(0)
                .tcp(1, 80, Frame.SYN, 0, 0)
                .ip("10.0.0.1", target)
                .ethernet();
    }

    /** A row of a pipe is given once two later packets have come. */
    private static void alert(WebServer web, int second, String text) throws Exception {
        web.send(10L * second, 53, text);
        web.send(10L * second + 1, 54, "");
        web.send(10L * second + 2, 54, "");
    }
}
