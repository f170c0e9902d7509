package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class HttpTest {
    private static final String SUBMIT = "{'name': 'q', 'parameters': {'port': 53}, 'journal_retention_seconds': 99,"
            + " 'text': 'PARAM { port ushort; } SELECT tb, UDP_data, count(*) AS n FROM UDP WHERE destPort = $port"
            + " GROUP BY time/60 AS tb, UDP_data'}";

    @TempDir
    Path directory;

    @Test
    void aClientDoesAllThatTheSocketDoesAndResumesWhereItLeftOff() throws Exception {
        try (WebServer web = new WebServer(directory, HttpClient.newBuilder())) {
            assertThat(web.call("POST", "/queries", SUBMIT)).isEqualTo("201 {\"names\":[\"q\"]}");
            assertThat(web.call("GET", "/queries/q/peek", "")).isEqualTo("200 []");
            Stream<String> all = web.events(web.request("GET", "/queries/Q/rows", ""));
            web.send(1, 53, "=a\n\nevent: end");
            web.send(2, 80, "unwanted");
            assertThat(web.call("PATCH", "/queries/q/parameters", "{'port': '80'}"))
                    .isEqualTo("204 ");
            web.send(3, 80, "b");
            assertThat(web.get("/queries/q/peek").getAsJsonArray()).hasSize(2);
            assertThat(web.call("GET", "/queries/q/peek.csv", ""))
                    .isEqualTo("200 tb,UDP_data,n\n0,\\x3da\\x0a\\x0aevent: end,1\n0,b,1");
            web.send(61, 80, "c");
            web.send(62, 80, "c");
            Await.until(() -> web.call("GET", "/queries", "").contains("\"next_position\":2,"));
            assertThat(web.get("/queries").getAsJsonArray().get(0).toString())
                    .contains("\"port\":\"80\"", "\"journal_retention_seconds\":99");
            assertThat(Invocation.of("list", "--state", directory).rows()).contains("port=80");
            Stream<String> rest = web.events(
                    web.request("GET", "/queries/q/rows?from=start", "").header("Last-Event-ID", "1"));
            assertThat(web.call("DELETE", "/queries/q", "")).isEqualTo("204 ");
            String later = """
                    id: 2
                    data: {"tb":0,"UDP_data":"b","n":1}

                    id: 3
                    data: {"tb":1,"UDP_data":"c","n":2}

                    event: end
                    data: {}
                    """;
            assertThat(withoutKeepAlives(rest)).isEqualTo(later);
            assertThat(withoutKeepAlives(all))
                    .isEqualTo(
                            "id: 1\ndata: {\"tb\":0,\"UDP_data\":\"=a\\\\x0a\\\\x0aevent: end\",\"n\":1}\n\n" + later);
            assertThat(web.call("GET", "/queries", "")).isEqualTo("200 []");
            Stream<String> health = web.events(web.request("GET", "/queries/CaptureStats/rows", ""));
            web.child.signal("TERM");
            assertThat(withoutKeepAlives(health)).endsWith("event: end\ndata: {}\n");
            assertThat(web.child.status()).isZero();
        }
    }

    @Test
    void anEditorGetsPlansAndPlacesAndStartsNothing() throws Exception {
        try (WebServer web = new WebServer(directory, HttpClient.newBuilder())) {
            var schemas = described(web).getComponents().getSchemas();
            assertThat(web.call("POST", "/check", SUBMIT))
                    .contains("\"mistake\":null", "{\"name\":\"q#1\",\"level\":\"low\",\"text\":\"partial aggregate");
            assertThat(web.call("POST", "/check", "{'text': 'SELECT time,\\n /* \uD83D\uDE00 */ lenn FROM IP'}"))
                    .matches("200 .*\"message\":\"[^:]*did you mean len.\",\"line\":2,\"column\":10,\"length\":4}}");
            assertThat(web.call("POST", "/check", "{'text': 'SELECT count(*) FROM IP'}"))
                    .contains("\"queries\":[]");
            String outside = "{'text': 'SELECT getlpmid(srcIP, \\u0027" + directory + "/token\\u0027) FROM IP'}";
            assertThat(web.call("POST", "/check", outside))
                    .contains("--library")
                    .doesNotContain(web.token("token"));
            assertThat(web.get("/queries").getAsJsonArray()).isEmpty();
            assertThat(web.call("POST", "/queries", SUBMIT)).startsWith("201");
            assertThat(web.get("/queries/q/plan").getAsJsonObject().keySet())
                    .isEqualTo(schemas.get("Plan").getProperties().keySet());
            Map.of("/vocabulary", "Word", "/ready-queries", "ReadyQuery")
                    .forEach((path, schema) -> assertThat(
                                    assertDoesNotThrow(() -> web.get(path)).getAsJsonArray())
                            .isNotEmpty()
                            .allSatisfy(item -> assertThat(
                                            item.getAsJsonObject().keySet())
                                    .isEqualTo(
                                            schemas.get(schema).getProperties().keySet())));
            assertThat(web.call("PATCH", "/queries/q", "{'memory_limit_bytes': 3145728}"))
                    .isEqualTo("204 ");
            assertThat(web.call("GET", "/queries", "")).contains("\"memory_limit_bytes\":3145728");
            Invocation.of("set", "q", "port=7", "--memory", "2m", "--state", directory)
                    .rows();
            assertThat(web.call("GET", "/queries", "")).contains("\"memory_limit_bytes\":2097152", "\"port\":\"7\"");
            assertThat(Invocation.of("set", "q", "--memory", "0", "--state", directory))
                    .satisfies(refused ->
                            assertThat(refused.status() + refused.err()).matches("(?s)2.*at least 1 MiB.*"));
        }
    }

    @Test
    void aWrongRequestGetsItsStatusAndTheRemedy() throws Exception {
        String cases = """
                POST # /queries # {'text': 'SELECT lenn FROM IP'} # 400 .*query:1:8: .*did you mean len.*\\^{4}.*
                POST # /queries # {'txt': ''} # 400 .*did you mean text.*
                POST # /queries # {} # 400 .*member 'text'.*
                POST # /queries # {text: 1} # 400 .*not valid JSON.*
                POST # /queries # [] # 400 .*must be a JSON object.*
                POST # /queries # {'text': null} # 400 .*text must be a string.*
                POST # /queries # {'text': '', 'name': '../x'} # 400 .*a name is a letter.*
                POST # /queries # {'text': '', 'memory_limit_bytes': -1} # 400 .*whole number.*
                POST # /queries # {'text': '', 'memory_limit_bytes': 1} # 400 .*at least 1 MiB.*
                PATCH # /queries/q/parameters # {'port': 70000} # 400 .*70000.*
                PATCH # /queries/q/parameters #  # 400 .*must be a JSON object.*
                PATCH # /queries/q # {} # 400 .*member 'memory_limit_bytes'.*
                PATCH # /queries/q # {'memory_limit_bytes': 5} # 400 .*at least 1 MiB.*
                POST # /check # {} # 400 .*member 'text'.*
                GET # /queries/q/rows?from=yesterday #  # 400 .*takes start.*
                GET # /queries/q/rows?form=start #  # 400 .*unknown option 'form'.*
                GET # /queries/qq/rows #  # 404 .*no query named qq.*
                GET # /nothing #  # 404 .*openapi.yaml.*
                PUT # /queries #  # 405 .*GET, POST.*
                """;
        try (WebServer web = new WebServer(directory, HttpClient.newBuilder())) {
            web.call("POST", "/queries", SUBMIT);
            for (String line : cases.lines().toList()) {
                String[] parts = line.split(" # ", -1);
                assertThat(web.call(parts[0], parts[1], parts[2])).as(line).matches(parts[3]);
            }

            assertThat(web.get("/queries").getAsJsonArray()).hasSize(1);
        }
    }

    @Test
    void itNeedsATokenAndItsOwnHostAndOrigin() throws Exception {
        Files.writeString(directory.resolve("token-read-only"), "\uFEFFas-a-windows-editor-saves-it\r\n");
        try (WebServer web = new WebServer(directory, HttpClient.newBuilder())) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve("token"))))
                    .isEqualTo("rw-------");
            assertThat(web.child.err).noneMatch(line -> line.matches(".*[0-9a-f]{48}.*"));
            web.call("POST", "/queries", SUBMIT);
            forEachOperation(described(web), (method, path) -> {
                for (String wrong :
                        List.of("Bearer", "Bearer " + web.token("token").substring(1), web.token("token"))) {
                    assertThat(web.call(web.request(method, path, "{}").setHeader("Authorization", wrong)))
                            .startsWith("401");
                }
                assertThat(web.call(web.request(method, path, "{}").header("Origin", "http://localhost:1")))
                        .startsWith("403");
                String wrongFrom = path.endsWith("/rows") ? "?from=x" : "";
                assertThat(web.call(web.request(method, path + wrongFrom, "")
                                .setHeader("Authorization", "bearer as-a-windows-editor-saves-it")))
                        .as(method + " " + path)
                        .startsWith(!method.equals("GET") ? "403" : wrongFrom.isEmpty() ? "200" : "400");
            });
            assertThat(web.call(web.request("GET", "/stats", "").header("Origin", "http://localhost:" + web.port)))
                    .startsWith("200");
            for (String host :
                    List.of("127.0.0.1:9", "[::1]", "LOCALHOST", "localhost.example", "10.0.0.1", "localhost@a", "")) {
                assertThat(web.rawStatus(SocketFactory.getDefault(), "GET /api/v1/stats HTTP/1.1\r\nHost: " + host))
                        .as(host)
                        .contains(host.matches("127.*|.::1.|LOCALHOST") ? " 200" : " 403");
            }
        }
        assertThat(Invocation.of("serve", "-r", "-", "--http", "192.0.2.1:8080").err())
                .contains("needs --tls-cert");
    }

    @Test
    void theConsolesFilesAloneNeedNoTokenAndForbidOtherOrigins() throws Exception {
        try (WebServer web = new WebServer(directory, HttpClient.newBuilder());
                HttpClient client = HttpClient.newBuilder()
                        .proxy(HttpClient.Builder.NO_PROXY)
                        .build()) {
            for (String path : List.of(
                    "/",
                    "/lib/ace/ace.js",
                    "/api/v1/stats",
                    "/nothing.js",
                    "/lib/../../openapi.yaml",
                    "/%2e%2e/console/main.js")) {
                HttpResponse<Void> answer = client.send(
                        HttpRequest.newBuilder(URI.create("http://localhost:" + web.port + path))
                                .build(),
                        HttpResponse.BodyHandlers.discarding());
                assertThat(answer.statusCode()).as(path).isEqualTo(path.matches("/|.*ace.js") ? 200 : 401);
                assertThat(answer.headers()
                                .firstValue("Content-Security-Policy")
                                .orElseThrow())
                        .matches("default-src 'none'(; [a-z-]+ '(self|none)')+");
            }
            assertThat(web.rawStatus(SocketFactory.getDefault(), "GET / HTTP/1.1\r\nHost: other.example"))
                    .contains(" 403");
        }
    }

    @Test
    void aReplayLoadsNothingOfIt() throws Exception {
        Trace.write(directory.resolve("trace.pcap"), 100, 1);
        Process run = Invocation.java(
                        "-Xlog:class+load",
                        Main.class.getName(),
                        "run",
                        "-r",
                        directory.resolve("trace.pcap"),
                        "top-talkers")
                .redirectErrorStream(true)
                .start();
        assertThat(run.inputReader().lines().toList())
                .anyMatch(line -> line.contains("cli.RunCommand"))
                .noneMatch(line -> line.matches(".*(appliance\\.http|httpserver|EditorAnswers|rts\\.Vocabulary).*"));
        assertThat(run.waitFor()).isZero();
    }

    @Test
    void theDescriptionIsValidAndNamesWhatTheServerGives() throws Exception {
        try (WebServer web = new WebServer(directory, HttpClient.newBuilder())) {
            OpenAPI api = described(web);
            web.call("POST", "/queries", SUBMIT);
            assertThat(web.get("/queries")
                            .getAsJsonArray()
                            .get(0)
                            .getAsJsonObject()
                            .keySet())
                    .isEqualTo(api.getComponents()
                            .getSchemas()
                            .get("Query")
                            .getProperties()
                            .keySet());
            Schema<?> statistics = api.getComponents()
                    .getResponses()
                    .get("Statistics")
                    .getContent()
                    .get("application/json")
                    .getSchema();
            assertThat(web.get("/queries/q").getAsJsonObject().keySet())
                    .containsAll(statistics.getProperties().keySet());
            for (var path : api.getPaths().entrySet()) {
                String refusal = web.call("PUT", path.getKey().replace("{name}", "q"), "");
                assertThat(refusal.replaceAll("405 .*takes |\".$", "").split(", "))
                        .containsExactlyInAnyOrderElementsOf(path.getValue().readOperationsMap().keySet().stream()
                                .map(Enum::name)
                                .toList());
            }
        }
    }

    @Test
    void withTlsItGoesByTheNamesOfItsCertificate() throws Exception {
        KeyStore store = selfSigned("own");
        Path certificate = pem("CERTIFICATE", store.getCertificate("own").getEncoded());
        Path key =
                pem("PRIVATE KEY", store.getKey("own", "secret".toCharArray()).getEncoded());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trusted.getTrustManagers(), null);
        Path state = directory.resolve("state");
        try (WebServer web = new WebServer(
                state, HttpClient.newBuilder().sslContext(context), "--tls-cert", certificate, "--tls-key", key)) {
            assertThat(web.call("GET", "/queries", "")).isEqualTo("200 []");
            for (String host :
                    List.of("tap.example", "a.taps.example", "[2001:db8::1]", "a.b.taps.example", "example")) {
                assertThat(web.rawStatus(context.getSocketFactory(), "GET /api/v1/stats HTTP/1.1\r\nHost: " + host))
                        .as(host)
                        .contains(host.matches("a\\.b.*|example") ? " 403" : " 200");
            }
        }
        Path other = pem(
                "PRIVATE KEY",
                selfSigned("other").getKey("other", "secret".toCharArray()).getEncoded());
        assertThat(Invocation.of("serve", "-r", "-", "--http", 1, "--tls-cert", certificate, "--tls-key", other)
                        .err())
                .contains("key of another certificate");
        assertThat(Invocation.of("serve", "-r", "-", "--http", 1, "--tls-cert", certificate)
                        .err())
                .contains("no unencrypted PKCS #8 key");
    }

    private interface Operation {
        void check(String method, String path) throws Exception;
    }

    private static void forEachOperation(OpenAPI api, Operation operation) throws Exception {
        assertThat(api.getPaths()).isNotEmpty();
        for (var path : api.getPaths().entrySet()) {
            for (var method : path.getValue().readOperationsMap().keySet()) {
                operation.check(method.name(), path.getKey().replace("{name}", "q"));
            }
        }
    }

    private static OpenAPI described(WebServer web) throws Exception {
        var parsed = new OpenAPIV3Parser()
                .readContents(web.call("GET", "/openapi.yaml", "").substring("200 ".length()), null, null);
        assertThat(parsed.getMessages()).isEmpty();
        return parsed.getOpenAPI();
    }

    private static String withoutKeepAlives(Stream<String> lines) {
        return lines.collect(Collectors.joining("\n")).replaceAll("(?m)^id: \\d+\n\n", "");
    }

    private KeyStore selfSigned(String alias) throws Exception {
        Path file = directory.resolve(alias + ".p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                file.toString(),
                "-alias",
                alias));
        command.addAll(List.of("-genkeypair -keyalg EC -dname CN=tap -storepass secret -ext".split(" ")));
        command.add("san=dns:localhost,dns:tap.example,dns:*.taps.example,ip:2001:db8::1");
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        return KeyStore.getInstance(file.toFile(), "secret".toCharArray());
    }

    private Path pem(String label, byte[] content) throws IOException {
        return Files.writeString(
                Files.createTempFile(directory, "", ".pem"),
                "-----BEGIN %1$s-----\r\n%2$s\r\n-----END %1$s-----\r\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
    }
}
