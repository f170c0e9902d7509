package io.tapscope.traffic;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes the IP packets of one TCP connection, and keeps its sequence numbers. */
public final class Dialogue {
    public static final int CLIENT = 0;
    public static final int SERVER = 1;

    private final String[] addresses;
    private final int[] ports;
    private final int[] next;

    /** Both sides begin at this sequence number. */
    public Dialogue(String client, int clientPort, String server, int serverPort, int sequence) {
        addresses = new String[] {client, server};
        ports = new int[] {clientPort, serverPort};
        next = new int[] {sequence, sequence};
    }

    public List<Frame> open() {
        return List.of(control(CLIENT, Frame.SYN), control(SERVER, Frame.SYN | Frame.ACK), control(CLIENT, Frame.ACK));
    }

    public List<Frame> close() {
        return List.of(
                control(CLIENT, Frame.FIN | Frame.ACK),
                control(SERVER, Frame.FIN | Frame.ACK),
                control(CLIENT, Frame.ACK));
    }

    public Frame control(int side, int flags) {
        Frame packet = packet(side, flags, 0, new byte[0]);
        next[side] += (flags & (Frame.SYN | Frame.FIN)) == 0 ? 0 : 1;
        return packet;
    }

    /** In segments of at most so many bytes. */
    public List<Frame> send(int side, byte[] bytes, int most) {
        List<Frame> segments = new ArrayList<>();
        for (int from = 0; from < bytes.length; from += most) {
            segments.add(segment(side, from, Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + most))));
        }
        pass(side, bytes.length);
        return segments;
    }

    /** Bytes that lie so far ahead of the next that the side would send. They do not count as sent. */
    public Frame segment(int side, int ahead, byte[] bytes) {
        return packet(side, Frame.ACK, ahead, bytes);
    }

    /** Counts bytes as sent. */
    public void pass(int side, int length) {
        next[side] += length;
    }

    private Frame packet(int side, int flags, int ahead, byte[] bytes) {
        return Frame.payload(bytes)
                .tcp(
                        ports[side],
                        ports[1 - side],
                        flags,
                        next[side] + ahead,
                        (flags & Frame.ACK) == 0 ? 0 : next[1 - side])
                .ip(addresses[side], addresses[1 - side]);
    }
}
