package io.tapscope.bench;

import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Sender;
import io.tapscope.traffic.Talk;
import java.io.IOException;
import java.util.List;

/** Sends a soak's frames, all of them IP, and counts them. Whoever holds its lock keeps the link silent. */
final class SoakTraffic {
    private static final int DATAGRAMS_PER_STEP = 100;
    private static final int SOURCES = 500;
    private static final int FLOOD_PACKETS = 300_000;
    private static final int FLOOD_SOURCES = 50_000;

    private final Sender sender;
    private final List<Talk> talks = Talk.all();
    private long sent;
    private int steps;

    SoakTraffic(Sender sender) {
        this.sender = sender;
    }

    /** Some datagrams, a conversation, and a connection and a fragmented datagram that are never finished. */
    synchronized void step() throws IOException {
        int port = 32_768 + steps % 32_768;
        datagrams(DATAGRAMS_PER_STEP);
        for (Frame packet : talks.get(steps++ % talks.size()).packets(port)) {
            send(packet);
        }
        send(Frame.payload(0).tcp(port, 443, Frame.SYN, steps, 0).ip("10.1.0.1", Talk.SERVER));
        send(Frame.payload(2000)
                .udp(port, 53)
                .ip("10.1.0.2", Talk.SERVER)
                .fragments(port, 1000)
                .getFirst());
    }

    synchronized void datagrams(int count) throws IOException {
        sender.flood(count, SOURCES);
        sent += count;
    }

    synchronized void flood() throws IOException {
        sender.flood(FLOOD_PACKETS, FLOOD_SOURCES);
        sent += FLOOD_PACKETS;
    }

    synchronized long sent() {
        return sent;
    }

    private void send(Frame packet) throws IOException {
        sender.send(packet.ethernet());
        sent++;
    }
}
