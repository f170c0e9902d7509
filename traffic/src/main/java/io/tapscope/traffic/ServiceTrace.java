package io.tapscope.traffic;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Five minutes of whole frames between clients and services whose names are of Zipf-like popularity, 15% over IPv6. It
 * keeps count of what it has written.
 */
public final class ServiceTrace {
    private static final long DURATION_NANOS = 300_000_000_000L;
    private static final int SEGMENT_BYTES = 1440;
    private static final int[] STATUSES = {200, 200, 200, 200, 200, 200, 206, 302, 404, 500};
    private static final List<String> DOMAINS = List.of("example.com", "example.net", "example.org");
    private static final String[] ZONES = {"", "cdn.", "eu-west.static."};

    private final SplittableRandom random;
    private final Map<String, Long> queryNames = new HashMap<>();
    private final Map<String, Long> hostStatuses = new HashMap<>();
    private final Map<String, Long> serverNames = new HashMap<>();
    private final int mostLabels;
    private int conversations;

    /** Of a conversation. */
    private interface Maker {
        List<Frame> packets(String client, int port, boolean ipv6);
    }

    private ServiceTrace(long seed, int mostLabels) {
        this.mostLabels = mostLabels;
        random = new SplittableRandom(seed);
    }

    /** Queries and their replies, with a name for every 50 messages. Names have from 3 to at most 5 labels. */
    public static ServiceTrace dns(Path file, long packets, long seed, int mostLabels) throws IOException {
        ServiceTrace trace = new ServiceTrace(seed, mostLabels);
        return trace.write(file, packets, (client, port, ipv6) -> trace.lookup(client, port, ipv6, packets / 50));
    }

    /** Connections, half of them HTTP with keep-alive and half TLS, with a name for every 500 packets. */
    public static ServiceTrace web(Path file, long packets, long seed) throws IOException {
        ServiceTrace trace = new ServiceTrace(seed, 5);
        return trace.write(file, packets, (client, port, ipv6) -> trace.visit(client, port, ipv6, packets / 500));
    }

    /** Connections to one server that all begin within ten seconds, ask for a page, get it and stay open. */
    public static void crowd(Path file, int connections) throws IOException {
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int i = 0; i < connections; i++) {
                var dialogue = new Dialogue(address(false, 1, i / 50_000), 1024 + i % 50_000, "10.2.0.1", 80, i);
                List<Frame> packets = new ArrayList<>(dialogue.open());
                exchange(
                        dialogue,
                        Messages.httpRequest("GET", "example.com", "/"),
                        Messages.httpResponse(204, new byte[0], false),
                        packets);
                for (Frame packet : packets) {
                    out.write(
                            Trace.START_SECONDS * 1_000_000_000 + i * 10_000_000_000L / connections, packet.ethernet());
                }
            }
        }
    }

    /** How many DNS queries asked for each name. */
    public Map<String, Long> queryNames() {
        return queryNames;
    }

    /** How many responses there were for each host and status, which have a comma between them. */
    public Map<String, Long> hostStatuses() {
        return hostStatuses;
    }

    /** How many TLS handshakes named each server. */
    public Map<String, Long> serverNames() {
        return serverNames;
    }

    /** Conversations start until there are enough packets, and all run to their ends. */
    private ServiceTrace write(Path file, long packets, Maker maker) throws IOException {
        List<Iterator<Frame>> open = new ArrayList<>();
        try (var out = new PcapWriter(
                Files.newOutputStream(file), ByteOrder.LITTLE_ENDIAN, false, PcapWriter.ETHERNET, 65_535)) {
            for (long made = 0, written = 0; written < Math.max(made, packets); written++) {
                while (made < packets && open.size() < Math.clamp(packets / 1000, 4, 1000)) {
                    boolean ipv6 = random.nextInt(100) < 15;
                    List<Frame> frames = maker.packets(
                            address(ipv6, 1, random.nextInt(20_000)), 1024 + conversations++ % 64_000, ipv6);
                    made += frames.size();
                    open.add(frames.iterator());
                }
                Collections.swap(open, random.nextInt(open.size()), open.size() - 1);
                out.write(
                        Trace.START_SECONDS * 1_000_000_000 + written * (DURATION_NANOS / packets),
                        open.getLast().next().ethernet());
                if (!open.getLast().hasNext()) {
                    open.removeLast();
                }
            }
        }
        return this;
    }

    private List<Frame> lookup(String client, int port, boolean ipv6, long names) {
        int rank = rank(names);
        String name = name(rank);
        String resolver = address(ipv6, 2, random.nextInt(4));
        int id = random.nextInt(1 << 16);
        int type = random.nextInt(3) == 0 ? 28 : 1;
        queryNames.merge(name, 1L, Long::sum);
        byte[] reply = rank % 10 == 9
                ? Messages.dnsReply(id, name, type, 3)
                : Messages.dnsReply(id, name, type, 0, address(type == 28, 3, rank), address(type == 28, 4, rank));
        return List.of(
                Frame.payload(Messages.dnsQuery(id, name, type)).udp(port, 53).ip(client, resolver),
                Frame.payload(reply).udp(53, port).ip(resolver, client));
    }

    private List<Frame> visit(String client, int port, boolean ipv6, long names) {
        int rank = rank(names);
        String name = name(rank);
        boolean secure = random.nextBoolean();
        Dialogue dialogue = new Dialogue(client, port, address(ipv6, 3, rank), secure ? 443 : 80, random.nextInt());
        List<Frame> packets = new ArrayList<>(dialogue.open());
        if (secure) {
            serverNames.merge(name, 1L, Long::sum);
            byte[] hello = Messages.clientHello(name, random.nextInt(3) == 0 ? 1500 : 32);
            exchange(
                    dialogue,
                    Messages.tlsRecords(22, hello, 16_384),
                    Messages.tlsRecords(22, Messages.serverHello(0x0304), 16_384),
                    packets);
        }
        do {
            byte[] body = noise((int) Math.min(300_000, 2000 / Math.pow(1 - random.nextDouble(), 1 / 1.3)) - 1900);
            if (secure) {
                exchange(
                        dialogue,
                        Messages.tlsRecords(23, noise(400), 16_384),
                        Messages.tlsRecords(23, body, 16_384),
                        packets);
            } else {
                int status = STATUSES[random.nextInt(STATUSES.length)];
                hostStatuses.merge(name + "," + status, 1L, Long::sum);
                exchange(
                        dialogue,
                        Messages.httpRequest("GET", name, "/items/" + random.nextInt(100_000)),
                        Messages.httpResponse(status, body, random.nextInt(4) == 0),
                        packets);
            }
        } while (random.nextInt(3) > 0);
        packets.addAll(dialogue.close());
        return packets;
    }

    /** The client acknowledges every second segment. */
    private static void exchange(Dialogue dialogue, byte[] request, byte[] response, List<Frame> packets) {
        packets.addAll(dialogue.send(Dialogue.CLIENT, request, SEGMENT_BYTES));
        for (int from = 0; from < response.length; from += 2 * SEGMENT_BYTES) {
            byte[] burst = Arrays.copyOfRange(response, from, Math.min(response.length, from + 2 * SEGMENT_BYTES));
            packets.addAll(dialogue.send(Dialogue.SERVER, burst, SEGMENT_BYTES));
            packets.add(dialogue.control(Dialogue.CLIENT, Frame.ACK));
        }
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private int rank(long names) {
        return (int) (Math.max(20, names) * Math.pow(random.nextDouble(), 5));
    }

    private String name(int rank) {
        return "h" + Integer.toUnsignedString(rank * 0x9e3779b1, 36) + "." + ZONES[rank / 3 % (mostLabels - 2)]
                + DOMAINS.get(rank % DOMAINS.size());
    }

    private static String address(boolean ipv6, int network, int host) {
        return ipv6
                ? "2001:db8:" + network + "::" + Integer.toHexString(host % 0xffff + 1)
                : "10." + network + "." + host / 250 % 256 + "." + (host % 250 + 1);
    }
}
