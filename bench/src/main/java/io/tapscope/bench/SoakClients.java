package io.tapscope.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** Who talks to the server on its namespace's loopback: a webhook, a collector and HTTP subscribers. */
final class SoakClients implements AutoCloseable {
    private static final int HTTP_PORT = 8080;
    private static final int SUBSCRIBERS = 12;
    private static final int SIP_BYTES = 4096;

    private final InetAddress loopback = InetAddress.getLoopbackAddress();
    private final Queue<Socket> subscribers = new ArrayDeque<>();
    private final Path state;
    private final HttpServer hook;
    private final DatagramSocket collector;

    SoakClients(Path state) throws IOException {
        this.state = state;
        collector = new DatagramSocket(0, loopback);
        hook = HttpServer.create(new InetSocketAddress(loopback, 0), 0, "/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
                exchange.sendResponseHeaders(204, -1);
            }
        });
        hook.start();
    }

    /** The options that tell the server of them. */
    List<String> options() {
        return List.of(
                "--http=" + HTTP_PORT,
                "--destination=hook=http://127.0.0.1:" + hook.getAddress().getPort() + "/",
                "--destination=collector=udp://127.0.0.1:" + collector.getLocalPort());
    }

    /** Adds a subscriber that reads far too slowly, and has the oldest one hang up. */
    void subscribe(String query) throws IOException {
        subscribers.add(get("queries/" + query + "/rows?from=start"));
        if (subscribers.size() > SUBSCRIBERS) {
            subscribers.remove().close();
        }
        for (Socket subscriber : subscribers) {
            try {
                subscriber
                        .getInputStream()
                        .skipNBytes(
                                Math.min(SIP_BYTES, subscriber.getInputStream().available()));
            } catch (IOException _) {
                // The server may hang up on one so slow.
            }
        }
    }

    void scrape() throws IOException {
        try (Socket socket = get("metrics")) {
            String answer = new String(socket.getInputStream().readAllBytes(), US_ASCII);
            BenchException.requireEqual(
                    "the answer to a scrape",
                    "HTTP/1.1 200 OK",
                    answer.lines().findFirst().orElse(""));
        }
    }

    @Override
    public void close() throws IOException {
        hook.stop(0);
        collector.close();
        for (Socket subscriber : subscribers) {
            subscriber.close();
        }
    }

    private Socket get(String path) throws IOException {
        String request = "GET /api/v1/" + path + " HTTP/1.1\r\nHost: localhost:" + HTTP_PORT
                + "\r\nConnection: close\r\nAuthorization: Bearer "
                + Files.readString(state.resolve("token")).strip() + "\r\n\r\n";
        Socket socket = new Socket(loopback, HTTP_PORT);
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        return socket;
    }
}
