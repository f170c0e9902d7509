package io.tapscope.appliance;

import static io.tapscope.appliance.QueryLimitProbes.list;

import io.tapscope.appliance.control.Commands;
import io.tapscope.appliance.control.ControlServer;
import io.tapscope.appliance.http.HttpApi;
import io.tapscope.appliance.sink.Destinations;
import io.tapscope.appliance.sink.Gauges;
import io.tapscope.appliance.sink.Sinks;
import io.tapscope.rts.Server;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A server at its limits, through its HTTP API on loopback and its socket. */
final class ServerLimitProbes {
    private static final String PLAIN = "SELECT len FROM IP";

    private final LimitsPage page;
    private final Path state;
    private final List<Socket> sockets = new ArrayList<>();
    private int port;

    ServerLimitProbes(LimitsPage page, Path directory) {
        this.page = page;
        state = directory.resolve("state");
    }

    void tryAll() throws Exception {
        Pipe silent = Pipe.open();
        Source source = Source.stream("pipe", Channels.newInputStream(silent.source()));
        Gauges gauges = new Gauges();
        Destinations destinations = new Destinations();
        destinations.add("out", state.resolveSibling("out").toString());
        try (Server server = Server.start(
                        source, state, Settings.defaults(), new Sinks(destinations, gauges, null), null, _ -> {});
                HttpApi api = new HttpApi(
                        new Commands(server, gauges),
                        state,
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        null);
                var _ = silent.sink()) {
            port = URI.create(api.describe().split(" ", 2)[0]).getPort();
            page.holds("Queries of a server", n -> check("{'text': '" + list(n, PLAIN, ";") + "'}"));
            page.holds("Sinks", n -> checkSinks(list(n, "'csv:out,keep=1#'", ",")));
            page.holds("Values in a request", n -> checkSinks(list(n - 3, "'csv:out'", ",")));
            page.assertThat(checkSinks("{},".repeat(2_000_000) + "{}")).startsWith("HTTP/1.1 413");
            String body = "{'text': '" + PLAIN + "'}";
            page.holds("A request", n -> check(body + " ".repeat(n - body.length())));

            String rows = "GET /api/v1/queries/" + server.submit(PLAIN, Map.of()) + "/rows";
            int most = page.limit("Subscribers");
            for (int i = 0; i < most; i++) {
                page.assertThat(send(rows, "").getInputStream().readNBytes(12))
                        .asString()
                        .isEqualTo("HTTP/1.1 200");
            }
            page.assertThat(send(rows, "").getInputStream().readAllBytes())
                    .asString()
                    .contains(most + " subscribers");
            for (Socket socket : sockets) {
                socket.close();
            }
            tryClients(new Commands(server, gauges));
        }
    }

    private void tryClients(Commands commands) throws IOException {
        int most = page.limit("Clients");
        List<SocketChannel> idle = new ArrayList<>();
        try (var _ = new ControlServer(commands, state)) {
            while (idle.size() < most) {
                idle.add(SocketChannel.open(UnixDomainSocketAddress.of(state.resolve("control"))));
            }
            page.assertThat(Invocation.of("list", "--state", state).err()).contains(most + " clients");
            for (SocketChannel client : idle) {
                client.close();
            }
        }
    }

    private String checkSinks(String sinks) throws IOException {
        return check("{'text': '" + PLAIN + "', 'sinks': [" + sinks + "]}");
    }

    private String check(String body) throws IOException {
        String answer =
                new String(send("POST /api/v1/check", body).getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return answer.startsWith("HTTP/1.1 200") && !answer.contains("\"mistake\":{") ? "" : answer;
    }

    /** Single quotes in the body stand for double ones. */
    private Socket send(String line, String body) throws IOException {
        sockets.add(new Socket(InetAddress.getLoopbackAddress(), port));
        String head = line + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: " + body.length()
                + "\r\nAuthorization: Bearer "
                + Files.readString(state.resolve("token")).strip() + "\r\n\r\n";
        sockets.getLast().getOutputStream().write((head + body.replace('\'', '"')).getBytes(StandardCharsets.UTF_8));
        return sockets.getLast();
    }
}
