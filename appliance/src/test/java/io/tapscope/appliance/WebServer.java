package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.net.SocketFactory;

/** A server process with its HTTP API on a free port of loopback, which reads the packets that a test writes. */
final class WebServer implements AutoCloseable {
    final int port;
    final Child child;
    final Path state;

    private final PcapWriter packets;
    private final String base;
    private final HttpClient client;
    private long sent;

    WebServer(Path state, HttpClient.Builder clients, Object... options) throws Exception {
        this(freePort(), state, clients, options);
    }

    WebServer(int port, Path state, HttpClient.Builder clients, Object... options) throws Exception {
        this.state = state;
        this.port = port;
        child = Child.of(Stream.concat(
                        Stream.of("serve", "-r", "-", "--slack", "0", "--state", state, "--http", port),
                        Stream.of(options))
                .toArray());
        packets = new PcapWriter(
                child.process.getOutputStream(),
                ByteOrder.LITTLE_ENDIAN,
                true,
                PcapWriter.ETHERNET,
                PcapWriter.WHOLE_FRAMES);
        packets.flush();
        child.ready();
        base = (List.of(options).contains("--tls-cert") ? "https" : "http") + "://localhost:" + port + "/api/v1";
        client = clients.proxy(HttpClient.Builder.NO_PROXY).build();
    }

    String token(String file) throws IOException {
        return Files.readString(state.resolve(file)).strip();
    }

    /** With the full token. Single quotes in the body stand for double ones. */
    HttpRequest.Builder request(String method, String path, String body) throws IOException {
        return HttpRequest.newBuilder(URI.create(base + path))
                .header("Authorization", "Bearer " + token("token"))
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
    }

    /** The status, a space and the body. */
    String call(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body().strip();
    }

    String call(String method, String path, String body) throws Exception {
        return call(request(method, path, body));
    }

    JsonElement get(String path) throws Exception {
        return JsonParser.parseString(call("GET", path, "").replaceFirst("^200 ", ""));
    }

    /** It returns once the subscription has begun. */
    Stream<String> events(HttpRequest.Builder request) throws Exception {
        return client.send(request.build(), HttpResponse.BodyHandlers.ofLines()).body();
    }

    /** The status line of a request that no library would send. */
    String rawStatus(SocketFactory sockets, String head) throws IOException {
        try (Socket socket = sockets.createSocket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write((head + "\r\nAuthorization: Bearer " + token("token") + "\r\n\r\n").getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }

    /** Waits until the server has it. */
    void send(long second, int destinationPort, String payload) throws Exception {
        write(
                second * 1_000_000_000,
                Frame.payload(payload.getBytes(UTF_8))
                        .udp(1, destinationPort)
                        .ip("10.0.0.1", "10.0.0.2")
                        .ethernet());
        awaitCapture();
    }

    void write(long nanos, Frame frame) throws IOException {
        packets.write(nanos, frame);
        sent++;
    }

    void awaitCapture() throws Exception {
        packets.flush();
        Await.until(() -> get("/stats").getAsJsonObject().get("packets").getAsLong() == sent);
    }

    @Override
    public void close() {
        client.shutdownNow();
        child.close();
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }
}
