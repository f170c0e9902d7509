package io.tapscope.rts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What CQL says that windows hold at each step, worked out from all rows so far and with no state. */
final class CqlModel {
    /** A TCP packet. Its place is its number in the stream. */
    record Packet(int place, long nanos, Long port, Long destPort, Long len, boolean fin, String data) {
        Packet at(int newPlace) {
            return new Packet(newPlace, nanos, port, destPort, len, fin, data);
        }

        long second() {
            return nanos / Runs.SECOND;
        }
    }

    /** The phase is 0 at the end of a slide, 1 as a row arrives and 2 as its partition is then emptied. */
    record Step(long nanos, int place, int phase) implements Comparable<Step> {
        static Step endOfSlide(long second) {
            return new Step(second * Runs.SECOND, -1, 0);
        }

        @Override
        public int compareTo(Step other) {
            return Comparator.comparingLong(Step::nanos)
                    .thenComparingInt(Step::place)
                    .thenComparingInt(Step::phase)
                    .compare(this, other);
        }
    }

    /** A number that is not given is 0. The stream is the packets to one port, or all if that is 0. */
    record Window(int destPort, int range, int slide, int rows, boolean partitioned, boolean untilFin, boolean now) {
        String gsql() {
            String extent = now
                    ? "NOW"
                    : range > 0 ? "RANGE " + range + " SECONDS" : rows > 0 ? "ROWS " + rows : "RANGE UNBOUNDED";
            return (destPort == 0 ? "TCP" : "(SELECT * FROM TCP WHERE destPort = " + destPort + ")") + " ["
                    + (partitioned ? "PARTITION BY srcPort " : "") + extent
                    + (slide > 0 ? " SLIDE " + slide + " SECONDS" : "") + (untilFin ? " UNTIL FIN" : "") + "]";
        }

        List<Step> steps(List<Packet> packets) {
            List<Step> steps = new ArrayList<>();
            for (Packet packet : stream(packets)) {
                if (slide == 0) {
                    steps.add(new Step(packet.nanos, packet.place, 1));
                    steps.addAll(ends(packet) ? List.of(new Step(packet.nanos, packet.place, 2)) : List.of());
                    continue;
                }
                long end = (packet.second() / slide + 1) * slide;
                steps.add(Step.endOfSlide(end));
                for (; end <= packet.second() + range; end += slide) {
                    steps.add(Step.endOfSlide(end + slide));
                }
            }
            return steps;
        }

        List<Packet> contents(List<Packet> packets, Step step) {
            long end = slide == 0 ? 0 : step.nanos / Runs.SECOND / slide * slide;
            Map<Long, List<Packet>> partitions = new HashMap<>();
            for (Packet packet : stream(packets)) {
                Step arrival = new Step(packet.nanos, packet.place, 1);
                if (slide == 0 ? arrival.compareTo(step) > 0 : packet.second() >= end) {
                    break;
                }
                List<Packet> partition =
                        partitions.computeIfAbsent(partitioned ? packet.port : 0, _ -> new ArrayList<>());
                if (range == 0 || packet.second() >= end - range) {
                    partition.add(packet);
                }
                if (rows > 0 && partition.size() > rows) {
                    partition.removeFirst();
                }
                if (ends(packet) && !arrival.equals(step)) {
                    partition.clear();
                }
            }
            return partitions.values().stream()
                    .flatMap(List::stream)
                    .sorted(Comparator.comparingInt(Packet::place))
                    .toList();
        }

        private boolean ends(Packet packet) {
            return now || (untilFin && packet.fin);
        }

        private List<Packet> stream(List<Packet> packets) {
            return packets.stream()
                    .filter(packet -> destPort == 0 || packet.destPort == destPort)
                    .toList();
        }
    }

    private static final Comparator<List<Object>> ROW_ORDER =
            (a, b) -> Arrays.compare(a.toArray(), b.toArray(), Comparator.nullsLast(CqlModel::compare));

    private CqlModel() {}

    /** Each row has the second of its step in front. The {@code query} maps the windows' contents to a relation. */
    static List<List<Object>> report(
            List<Packet> packets,
            List<Window> windows,
            String kind,
            Function<List<List<Packet>>, List<List<Object>>> query) {
        List<List<Object>> rows = new ArrayList<>();
        List<List<Object>> before = List.of();
        for (Step step : windows.stream()
                .flatMap(window -> window.steps(packets).stream())
                .distinct()
                .sorted()
                .toList()) {
            List<List<Object>> relation = query.apply(windows.stream()
                    .map(window -> window.contents(packets, step))
                    .toList());
            List<List<Object>> reported = new ArrayList<>(kind.equals("DSTREAM") ? before : relation);
            (kind.equals("RSTREAM") ? List.<List<Object>>of() : kind.equals("ISTREAM") ? before : relation)
                    .forEach(reported::remove);
            reported.sort(ROW_ORDER);
            reported.forEach(row -> rows.add(Stream.concat(Stream.of(step.nanos / Runs.SECOND), row.stream())
                    .toList()));
            before = relation;
        }
        return rows;
    }

    private static int compare(Object a, Object b) {
        return a instanceof Number number
                ? Double.compare(number.doubleValue(), ((Number) b).doubleValue())
                : ((String) a).compareTo((String) b);
    }
}
