package io.tapscope.bench;

import io.tapscope.traffic.Frame;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The right answers for a generated trace, worked out in the plainest way and with none of Tapscope's code. */
final class Answers {
    /** For each question, the packets and bytes of each key. */
    private final Map<List<Object>, long[]> sources = new HashMap<>();

    private final Map<List<Object>, long[]> flows = new HashMap<>();
    /** For each 5-tuple, the first and last second of its open flow, and the times of its SYNs. */
    private final Map<List<Object>, long[]> open = new HashMap<>();

    private final Map<List<Object>, List<Long>> synTimes = new HashMap<>();
    private long sessions;
    private long handshakes;
    private long roundTripNanos;
    private long packets;
    private long syns;

    Answers(Path trace) throws IOException {
        TracePacket.forEach(trace, this::add);
    }

    long packets() {
        return packets;
    }

    long syns() {
        return syns;
    }

    /** Compares every row of a grouping's CSV result, and the number of rows and a total of any other. */
    void checkRows(Question question, Path csv, PrefixList prefixes) throws IOException {
        switch (question) {
            case SYNS -> checkTotal(question, csv, 1, 1, syns);
            case HANDSHAKES -> checkTotal(question, csv, handshakes, 1, roundTripNanos);
            case SESSIONS -> checkTotal(question, csv, sessions, 2, packets);
            case PREFIXES -> {
                Map<List<Object>, long[]> networks = new HashMap<>();
                sources.forEach((key, totals) -> networks.merge(
                        List.of(key.getFirst(), prefixes.idOf((InetAddress) key.getLast())), totals, (a, b) ->
                                new long[] {a[0] + b[0], a[1] + b[1]}));
                checkGroups(question, csv, networks);
            }
            default -> checkGroups(question, csv, question == Question.SOURCES ? sources : flows);
        }
    }

    private static void checkTotal(Question question, Path csv, long rows, int columnFromEnd, long total)
            throws IOException {
        try (Stream<String> lines = Files.lines(csv)) {
            var found = lines.skip(1)
                    .map(line -> line.split(",", -1))
                    .mapToLong(cells -> Long.parseLong(cells[cells.length - columnFromEnd]))
                    .summaryStatistics();
            BenchException.requireEqual(
                    question.title(), List.of(rows, total), List.of(found.getCount(), found.getSum()));
        }
    }

    static void checkGroups(Question question, Path csv, Map<List<Object>, long[]> groups) throws IOException {
        checkGroups(question.title(), csv, groups);
    }

    static void checkGroups(String title, Path csv, Map<List<Object>, long[]> groups) throws IOException {
        List<String> lines = Files.readAllLines(csv);
        Map<List<Object>, long[]> missing = new HashMap<>(groups);
        for (String line : lines.subList(1, lines.size())) {
            List<Object> cells = Stream.of(line.split(",", -1))
                    .<Object>map(cell ->
                            cell.contains(".") || cell.contains(":") ? InetAddress.ofLiteral(cell) : Long.valueOf(cell))
                    .toList();
            long[] totals = missing.remove(cells.subList(0, cells.size() - 2));
            Object expected = totals == null ? "no such row" : List.of(totals[0], totals[1]);
            BenchException.requireEqual(line, expected, cells.subList(cells.size() - 2, cells.size()));
        }
        BenchException.requireEqual("rows missing " + title, 0, missing.size());
    }

    private void add(TracePacket packet) {
        long nanos = packet.nanos();
        long second = packet.second();
        long minute = second / 60;
        packets++;
        int flags = packet.flags() & (Frame.SYN | Frame.ACK);
        List<Object> tuple = List.of(
                packet.source(),
                packet.destination(),
                packet.protocol(),
                packet.sourcePort(),
                packet.destinationPort());
        if (flags == Frame.SYN) {
            syns++;
            synTimes.computeIfAbsent(tuple, _ -> new ArrayList<>()).add(nanos);
        } else if (flags == (Frame.SYN | Frame.ACK)) {
            for (long sent : synTimes.getOrDefault(
                    List.of(
                            packet.destination(),
                            packet.source(),
                            packet.protocol(),
                            packet.destinationPort(),
                            packet.sourcePort()),
                    List.of())) {
                handshakes += nanos - sent <= 1_000_000_000 ? 1 : 0;
                roundTripNanos += nanos - sent <= 1_000_000_000 ? nanos - sent : 0;
            }
        }
        long[] flow = open.get(tuple);
        boolean starts = flow == null || second - flow[1] > 30 || second - flow[0] >= 60;
        sessions += starts ? 1 : 0;
        open.put(tuple, new long[] {flow == null || starts ? second : flow[0], second});
        count(sources, List.of(minute, packet.source()), packet.length());
        count(flows, Stream.concat(Stream.of(minute), tuple.stream()).toList(), packet.length());
    }

    private static void count(Map<List<Object>, long[]> groups, List<Object> key, int length) {
        long[] totals = groups.computeIfAbsent(key, _ -> new long[2]);
        totals[0]++;
        totals[1] += length;
    }
}
