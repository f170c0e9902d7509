package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.net.InetAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.duckdb.DuckDBConnection;

/**
 * Seeded packets, written both as capture files and, from the values that built them, as the DuckDB table {@code p}.
 */
final class RandomPackets {
    private static final long START_NANOS = 1_700_000_000_000_000_000L;
    private static final String[] ADDRESSES = {
        "10.0.0.1", "10.0.0.2", "10.0.1.9", "192.168.7.7", "200.1.2.3", "0.0.0.0",
        "2001:db8::1", "2001:db8::2", "2001:db8:ffff::1", "fe80::1", "::", "::a00:1"
    };
    private static final String[] PAYLOADS = {
        "GET /a", "GET /index.html HTTP/1.1", "POST /a", "ping", "Ping", "a", "abcabcabcabcabcabd"
    };

    enum Order {
        SORTED,
        JITTERED,
        SHUFFLED
    }

    private RandomPackets() {}

    /** An address as text that sorts as addresses do. */
    static String key(byte[] address) {
        return (address.length == 4 ? "4" : "6") + HexFormat.of().formatHex(address);
    }

    static List<Path> write(Path directory, Connection duck, SplittableRandom random, int count, Order order)
            throws Exception {
        duck.createStatement().execute("""
                CREATE OR REPLACE TABLE p (pos BIGINT, timestamp BIGINT, time BIGINT, len BIGINT, vlan BIGINT,
                  ipversion BIGINT, srcIP TEXT, destIP TEXT, protocol BIGINT, ttl BIGINT, srcPort BIGINT,
                  destPort BIGINT,
                  flags BIGINT, SYN BOOL, ACK BOOL, sequence_number BIGINT, data_length BIGINT, TCP_data TEXT)""");
        List<Path> files = List.of(directory.resolve("a.pcap"), directory.resolve("b.pcap"));
        try (var appender = ((DuckDBConnection) duck).createAppender("main", "p");
                var first = new PcapWriter(files.get(0), PcapWriter.ETHERNET);
                var second = new PcapWriter(files.get(1), PcapWriter.ETHERNET)) {
            for (int i = 0; i < count; i++) {
                long tenths = switch (order) {
                    case SORTED -> i * 2000L / count;
                    case JITTERED -> i * 2000L / count + random.nextInt(150);
                    case SHUFFLED -> random.nextInt(2000);
                };
                long nanos = START_NANOS + tenths * 100_000_000;
                boolean inSecond = random.nextInt(3) == 0;
                List<Object> row =
                        new ArrayList<>(List.of(inSecond ? (long) count + i : i, nanos, nanos / 1_000_000_000));
                (inSecond ? second : first).write(nanos, frame(random, row));
                appender.beginRow();
                for (Object value : row) {
                    switch (value) {
                        case null -> appender.appendNull();
                        case Number number -> appender.append(number.longValue());
                        case Boolean flag -> appender.append(flag);
                        default -> appender.append((String) value);
                    }
                }
                appender.endRow();
            }
        }
        return files;
    }

    private static Frame frame(SplittableRandom random, List<Object> row) {
        int protocol = new int[] {6, 6, 6, 17, 17, 1, 0}[random.nextInt(7)];
        boolean ip = protocol != 0;
        boolean tcp = protocol == 6;
        boolean ports = tcp || protocol == 17;
        int family = random.nextInt(3) == 0 ? 6 : 0;
        byte[] source =
                InetAddress.ofLiteral(ADDRESSES[family + random.nextInt(6)]).getAddress();
        byte[] destination =
                InetAddress.ofLiteral(ADDRESSES[family + random.nextInt(6)]).getAddress();
        String data = random.nextBoolean()
                ? ""
                : PAYLOADS[random.nextInt(PAYLOADS.length)] + "x".repeat(random.nextInt(3) * 20);
        int sourcePort = random.nextInt(4) == 0 ? random.nextInt(65_536) : random.nextInt(5);
        int destinationPort = new int[] {80, 443, 53, 0, 65_535}[random.nextInt(5)];
        int flags = random.nextInt(32);
        int sequence = random.nextInt();
        int ttl = 1 + random.nextInt(4) * 84;
        Integer vlan = random.nextInt(4) == 0 ? random.nextInt(3) : null;

        Frame frame = Frame.payload(data.getBytes(US_ASCII));
        frame = tcp
                ? frame.tcp(sourcePort, destinationPort, flags, sequence, 0)
                : ports ? frame.udp(sourcePort, destinationPort) : frame.icmp(8, 0);
        frame = ip ? frame.ip(source, destination, ttl) : frame.as(0x88cc);
        frame = (vlan == null ? frame : frame.vlan(vlan)).ethernet();
        row.addAll(Arrays.asList(frame.length(), vlan));
        row.addAll(
                ip
                        ? List.of(family == 0 ? 4 : 6, key(source), key(destination), protocol, ttl)
                        : Collections.nCopies(5, null));
        row.addAll(ports ? List.of(sourcePort, destinationPort) : Collections.nCopies(2, null));
        row.addAll(
                tcp
                        ? List.of(flags, (flags & 2) != 0, (flags & 16) != 0, Integer.toUnsignedLong(sequence))
                        : Collections.nCopies(4, null));
        row.addAll(Arrays.asList(ports ? data.length() : null, tcp ? data : null));
        return frame;
    }
}
