package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.appliance.control.Commands;
import io.tapscope.appliance.control.ControlServer;
import io.tapscope.appliance.sink.Gauges;
import io.tapscope.rts.Server;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.traffic.Wire;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests on the control socket that no command of ours would send. */
class RequestsTest {
    @TempDir
    static Path directory;

    private static Path state;
    private static Server server;
    private static ControlServer control;

    @BeforeAll
    static void serve() throws IOException {
        state = directory.resolve("s");
        server = Server.start(Source.none(), state, Settings.defaults(), _ -> {});
        server.submit("DEFINE { query_name q; } PARAM { p int = 1; } SELECT time FROM IP WHERE ttl = $p", Map.of());
        control = new ControlServer(new Commands(server, new Gauges()), state);
    }

    @AfterAll
    static void stop() throws IOException {
        control.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'Drop'",
                "'Look','name':'q','format':'TABL'",
                "'Change','name':'q','parameters':{'p':null}",
                "'Check','script':{'origin':'o'},'parameters':{},'sinks':[]",
                "'Submit','scripts':[null],'parameters':{},'sinks':[]"
            })
    void oneThatLacksAValueIsMalformed(String members) throws IOException {
        assertThat(answer(members)).isEqualTo("u this request is malformed");
    }

    /** The kind and the text of the one frame that answers. */
    private static String answer(String members) throws IOException {
        Wire json = new Wire().text(("{'version':1,'command':" + members + "}").replace('\'', '"'));
        try (SocketChannel client = SocketChannel.open(UnixDomainSocketAddress.of(state.resolve("control")))) {
            client.write(ByteBuffer.wrap(new Wire().u8('?').sized(4, json).toBytes()));
            byte[] frame = Channels.newInputStream(client).readAllBytes();
            return (char) frame[0] + " " + new String(frame, 5, frame.length - 5, UTF_8);
        }
    }
}
