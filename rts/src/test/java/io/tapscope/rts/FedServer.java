package io.tapscope.rts;

import io.tapscope.codegen.parse.Script;
import io.tapscope.traffic.Await;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** A server that reads a pipe, so that a test decides when each packet arrives and what time it has. */
final class FedServer implements AutoCloseable {
    final List<String> notices = new CopyOnWriteArrayList<>();
    final Server server;
    private final PcapWriter pipe;
    private long sent;

    FedServer(Path state) throws IOException {
        this(state, UnaryOperator.identity());
    }

    FedServer(Path state, UnaryOperator<Source> refine) throws IOException {
        Pipe ends = Pipe.open();
        pipe = new PcapWriter(
                Channels.newOutputStream(ends.sink()),
                ByteOrder.LITTLE_ENDIAN,
                true,
                PcapWriter.ETHERNET,
                PcapWriter.WHOLE_FRAMES);
        Source source = refine.apply(Source.stream("pipe", Channels.newInputStream(ends.source())));
        server = Server.start(source, state, Settings.defaults().withSlack(Duration.ZERO), notices::add);
    }

    /** The rows up to the end of a query, which must have no gap. */
    static List<List<Object>> drain(Watch watch) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        try (watch) {
            while (watch.poll(Duration.ofSeconds(1), row -> rows.add(row.values()))) {
                Thread.onSpinWait();
            }
        }
        return rows;
    }

    static List<List<Object>> history(Path state, String gsql) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        Runs.run(Tapscope.open(Source.none().withJournals(state), Settings.defaults()), gsql, rows);
        return rows;
    }

    void submit(String name, String gsql) throws IOException {
        submit(name, gsql, Limits.DEFAULTS);
    }

    void submit(String name, String gsql, Limits limits) throws IOException {
        server.submit(List.of(new Script(gsql, "test", name)), Map.of(), limits);
    }

    /** Sends datagrams from source ports 0, 1 and so on, and waits until the capture thread has them. */
    void send(double second, int destinationPort, int count) throws Exception {
        for (int i = 0; i < count; i++) {
            write(
                    Math.round(second * 1000) * 1_000_000,
                    Frame.payload(10)
                            .udp(i, destinationPort)
                            .ip("10.0.0.1", "10.0.0.2")
                            .ethernet());
        }
        awaitCapture();
    }

    void write(long nanos, Frame frame) throws IOException {
        pipe.write(nanos, frame);
        sent++;
    }

    void awaitCapture() throws Exception {
        pipe.flush();
        Await.until(() -> server.stats().packets() == sent);
    }

    /** All that a query has given, once the server is closed. */
    String rowsOf(String name) throws Exception {
        close();
        return drain(server.watch(name, From.OLDEST)).toString();
    }

    @Override
    public void close() throws IOException {
        server.finish();
        pipe.close();
        server.close();
    }
}
