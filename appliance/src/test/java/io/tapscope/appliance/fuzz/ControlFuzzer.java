package io.tapscope.appliance.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.appliance.control.Commands;
import io.tapscope.appliance.control.ControlServer;
import io.tapscope.appliance.sink.Destinations;
import io.tapscope.appliance.sink.Gauges;
import io.tapscope.appliance.sink.Sinks;
import io.tapscope.rts.QueryStatus;
import io.tapscope.rts.Server;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Wire;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The control protocol: whatever comes to the socket of a server in this JVM, it answers without an internal error, and
 * lives on. An input that starts with a brace is put in a frame first.
 */
final class ControlFuzzer implements Fuzzer {
    private static final String QUERY =
            "DEFINE { query_name q; } PARAM { p int = 53; } SELECT time, srcIP, count(*) AS n"
                    + " FROM UDP WHERE destPort = $p GROUP BY time, srcIP";
    private static final String SCRIPT =
            "{'text':'PARAM { a ip; } SELECT time, len FROM IP WHERE srcIP = $a','origin':'o','defaultName':'r'}";
    private static final int FRAME_HEAD_BYTES = 5;

    private final Server server;
    private final Path state;
    private final PcapWriter packets;
    private long second = 1;
    private volatile Throwable uncaught;

    ControlFuzzer(Path scratch) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((_, thrown) -> uncaught = thrown);
        Pipe pipe = Pipe.open();
        packets = new PcapWriter(
                Channels.newOutputStream(pipe.sink()), ByteOrder.BIG_ENDIAN, true, PcapWriter.ETHERNET, 100);
        // A request can only name a destination, so with just this one, no sink leaves the machine.
        Destinations destinations = new Destinations();
        destinations.add("out", scratch.resolve("out").toString());
        Gauges gauges = new Gauges();
        state = scratch.resolve("state");
        server = Server.start(
                Source.stream("pipe", Channels.newInputStream(pipe.source())),
                state,
                Settings.defaults().withSlack(Duration.ZERO),
                new Sinks(destinations, gauges, null),
                null,
                _ -> {});
        new ControlServer(new Commands(server, gauges), state);
        restore();
    }

    @Override
    public List<byte[]> seeds() {
        return Stream.of(
                        "'Submit','scripts':[" + SCRIPT + "],'parameters':{'a':'10.0.0.1'},'memoryBytes':0,"
                                + "'quotaBytes':2000000,'retentionMillis':60000,'sinks':['csv:out']",
                        "'Check','script':" + SCRIPT + ",'parameters':{'a':'::1'},'sinks':['prometheus']",
                        "'Change','name':'q','parameters':{'p':'80'},'memoryBytes':2000000",
                        "'Explain','name':'q'",
                        "'ListWords'",
                        "'ListReady'",
                        "'Drop','name':'q'",
                        "'Look','name':'q','format':'TABLE'",
                        "'ListQueries','json':true",
                        "'Metrics'",
                        "'Stats','name':'q','json':false",
                        "'Top','name':'q'",
                        "'Subscribe','name':'q','format':'CSV','from':'start','positions':true",
                        "'Subscribe','name':'q','format':'JSON','from':'2027-01-04T12:00:00Z'")
                .map(members -> ("{'version':1,'command':" + members + "}")
                        .replace('\'', '"')
                        .getBytes(UTF_8))
                .flatMap(json -> json.length < 40 ? Stream.of(json, framed(json)) : Stream.of(json))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        byte[] request = input[0] == '{' ? framed(input) : input;
        boolean accepted;
        try (SocketChannel client = SocketChannel.open(UnixDomainSocketAddress.of(state.resolve("control")))) {
            client.write(ByteBuffer.wrap(request));
            client.shutdownOutput();
            accepted = (request[0] != '?' || request.length >= FRAME_HEAD_BYTES)
                    && isGranted(new DataInputStream(Channels.newInputStream(client)));
        }
        if (accepted) {
            restore();
        }
        if (uncaught != null) {
            throw new AssertionError("a thread of the server died", uncaught);
        }
        return accepted;
    }

    /** Only the first frame is read, since a watch has no last. */
    private static boolean isGranted(DataInputStream answer) throws IOException {
        int kind = answer.readByte();
        String body = new String(answer.readNBytes(answer.readInt()), UTF_8);
        if (kind == 'f' && body.startsWith("internal error")) {
            throw new AssertionError(body);
        }
        return kind != 'f' && kind != 'u';
    }

    /** Leaves just the one query, with new rows, so that a find does not depend on the inputs before it. */
    private void restore() throws IOException {
        for (QueryStatus query : server.list().reversed()) {
            if (!query.name().equals("q")) {
                server.drop(query.name());
            }
        }
        if (server.list().isEmpty()) {
            server.submit(QUERY, Map.of());
        }
        packets.write(
                second++ * 1_000_000_000,
                Frame.payload(9).udp(1, 53).ip("10.0.0.1", "10.0.0.2").ethernet());
        packets.flush();
    }

    private static byte[] framed(byte[] json) {
        return new Wire().u8('?').sized(4, new Wire().bytes(json)).toBytes();
    }
}
