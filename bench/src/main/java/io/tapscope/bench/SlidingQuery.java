package io.tapscope.bench;

import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** A count and a sum over a sliding window, with its condition both as GSQL and as a plain test. */
record SlidingQuery(Condition condition, int range, int slide) {
    private static final int[] SERVICES = {443, 80, 22, 25, 8080, 53, 123};

    record Condition(String gsql, Predicate<TracePacket> test) {
        static final Condition TCP = new Condition("protocol = 6", packet -> packet.protocol() == 6);

        /** One or two of: a service, a network, a range of lengths, and a protocol or flag. */
        static Condition random(SplittableRandom random) {
            int kind = random.nextInt(4);
            Condition first = ofKind(kind, random);
            if (random.nextBoolean()) {
                return first;
            }
            Condition second = ofKind((kind + random.nextInt(1, 4)) % 4, random);
            return new Condition(first.gsql + " AND " + second.gsql, first.test.and(second.test));
        }

        private static Condition ofKind(int kind, SplittableRandom random) {
            boolean source = random.nextBoolean();
            return switch (kind) {
                case 0 -> {
                    int port = SERVICES[random.nextInt(SERVICES.length)];
                    yield new Condition(
                            (source ? "srcPort = " : "destPort = ") + port,
                            packet -> (source ? packet.sourcePort() : packet.destinationPort()) == port);
                }
                case 1 -> network(source, random.nextInt(1, 7), random.nextInt(256));
                case 2 -> {
                    int least = 100 * random.nextInt(15);
                    int most = least + 100 * random.nextInt(1, 8);
                    yield new Condition(
                            "len BETWEEN " + least + " AND " + most,
                            packet -> packet.length() >= least && packet.length() <= most);
                }
                default ->
                    List.of(
                                    TCP,
                                    new Condition("protocol = 17", packet -> packet.protocol() == 17),
                                    new Condition("SYN", packet -> (packet.flags() & Frame.SYN) != 0),
                                    new Condition("FIN", packet -> (packet.flags() & Frame.FIN) != 0))
                            .get(random.nextInt(4));
            };
        }

        /** Within 10.0.0.0/8, by so many more bits. */
        private static Condition network(boolean source, int bits, int secondByte) {
            int mask = 0xff00 >> bits & 0xff;
            return new Condition(
                    (source ? "srcIP" : "destIP") + " IN '10." + (secondByte & mask) + ".0.0/" + (8 + bits) + "'",
                    packet -> {
                        byte[] address = (source ? packet.source() : packet.destination()).getAddress();
                        return address.length == 4 && address[0] == 10 && ((address[1] ^ secondByte) & mask) == 0;
                    });
        }
    }

    /** It slides by 5 to 120 seconds, over up to five minutes. */
    static SlidingQuery withRandomWindow(Condition condition, SplittableRandom random) {
        int slide = random.nextInt(5, 121);
        return new SlidingQuery(condition, random.nextInt(slide, 301), slide);
    }

    String gsql() {
        return "SELECT window_end, count(*) AS packets, sum(len) AS bytes FROM IP [RANGE " + range + " SECONDS SLIDE "
                + slide + " SECONDS] WHERE " + condition.gsql;
    }

    /** Its rows, from the packets and bytes that pass in each second of the trace. */
    Map<List<Object>, long[]> rows(long[][] seconds) {
        Map<List<Object>, long[]> windows = new HashMap<>();
        for (int i = 0; i < seconds.length; i++) {
            long second = Trace.START_SECONDS + i;
            for (long end = (second / slide + 1) * slide; seconds[i][0] > 0 && end - range <= second; end += slide) {
                long[] totals = windows.computeIfAbsent(List.of(end), _ -> new long[2]);
                totals[0] += seconds[i][0];
                totals[1] += seconds[i][1];
            }
        }
        return windows;
    }
}
