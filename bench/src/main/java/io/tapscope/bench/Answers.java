package io.tapscope.bench;

import io.tapscope.traffic.Frame;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The right answers for a generated trace, worked out in the plainest way and with none of Tapscope's code. */
final class Answers {
    /** For each question, the packets and bytes of each key. */
    private final Map<List<Object>, long[]> sources = new HashMap<>();

    private final Map<List<Object>, long[]> flows = new HashMap<>();
    private long packets;
    private long syns;

    Answers(Path trace) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(trace), 1 << 20))) {
            in.skipNBytes(24);
            for (byte[] header = in.readNBytes(16); header.length > 0; header = in.readNBytes(16)) {
                ByteBuffer record = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN);
                add(record.getInt(0) / 60, record.getInt(12), in.readNBytes(record.getInt(8)));
            }
        }
    }

    long packets() {
        return packets;
    }

    long syns() {
        return syns;
    }

    /** Compares every row of a CSV result. */
    void checkRows(Question question, Path csv) throws IOException {
        List<String> lines = Files.readAllLines(csv);
        if (question == Question.SYNS) {
            BenchException.requireEqual("Tapscope's SYNs", List.of("syns", Long.toString(syns)), lines);
            return;
        }
        Map<List<Object>, long[]> missing = new HashMap<>(question == Question.SOURCES ? sources : flows);
        for (String line : lines.subList(1, lines.size())) {
            List<Object> cells = Stream.of(line.split(",", -1))
                    .<Object>map(cell ->
                            cell.contains(".") || cell.contains(":") ? InetAddress.ofLiteral(cell) : Long.valueOf(cell))
                    .toList();
            long[] totals = missing.remove(cells.subList(0, cells.size() - 2));
            Object expected = totals == null ? "no such row" : List.of(totals[0], totals[1]);
            BenchException.requireEqual(line, expected, cells.subList(cells.size() - 2, cells.size()));
        }
        BenchException.requireEqual("rows missing " + question.title(), 0, missing.size());
    }

    private void add(long minute, int length, byte[] bytes) throws IOException {
        ByteBuffer frame = ByteBuffer.wrap(bytes);
        int ip = frame.getShort(12) == (short) 0x8100 ? 18 : 14;
        boolean v4 = bytes[ip] >> 4 == 4;
        int addresses = ip + (v4 ? 12 : 8);
        int width = v4 ? 4 : 16;
        int transport = addresses + 2 * width;
        long protocol = bytes[ip + (v4 ? 9 : 6)];
        InetAddress source = InetAddress.getByAddress(Arrays.copyOfRange(bytes, addresses, addresses + width));
        InetAddress destination = InetAddress.getByAddress(Arrays.copyOfRange(bytes, addresses + width, transport));
        long sourcePort = frame.getChar(transport);
        long destinationPort = frame.getChar(transport + 2);
        packets++;
        syns += protocol == 6 && (bytes[transport + 13] & (Frame.SYN | Frame.ACK)) == Frame.SYN ? 1 : 0;
        count(sources, List.of(minute, source), length);
        count(flows, List.of(minute, source, destination, protocol, sourcePort, destinationPort), length);
    }

    private static void count(Map<List<Object>, long[]> groups, List<Object> key, int length) {
        long[] totals = groups.computeIfAbsent(key, _ -> new long[2]);
        totals[0]++;
        totals[1] += length;
    }
}
