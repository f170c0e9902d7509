package io.tapscope.protocols.dns;

import io.tapscope.protocols.state.Conversations;
import io.tapscope.protocols.state.Holds;
import io.tapscope.protocols.tcp.BothTransports;
import io.tapscope.protocols.tcp.TcpDecoder;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.MalformedException;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.protocol.Rows;
import io.tapscope.registry.type.IpAddress;
import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** DNS messages, in datagrams or behind their lengths in TCP. */
public final class Dns implements Decoder {
    private static final Attributes COLUMNS = new Attributes();
    private static final int ID = COLUMNS.integer("id", 16, "Transaction");
    private static final int IS_REPLY = COLUMNS.flag("qr", "Whether it is a reply");
    private static final int OPCODE = COLUMNS.integer("opcode", 4, "0 for a query");
    private static final int AUTHORITATIVE = COLUMNS.flag("aa", "Authoritative answer");
    private static final int TRUNCATED = COLUMNS.flag("tc", "Truncated");
    private static final int RECURSIVE = COLUMNS.flag("rd", "Recursion desired");
    private static final int NAME =
            COLUMNS.string("qname", "The first question's name, as sent and without a final dot");
    private static final int TYPE = COLUMNS.integer("qtype", 16, "Its type: 1 for A, 28 for AAAA");
    private static final int CLASS = COLUMNS.integer("qclass", 16, "Its class");
    private static final int ANSWER_COUNT = COLUMNS.integer("answer_count", 16, "Records in the answer section");
    private static final int LENGTH = COLUMNS.integer("length", 31, "Bytes of the message");
    private static final int CODE =
            COLUMNS.integer("rcode", 12, "With its EDNS bits, 2 for SERVFAIL and 3 for NXDOMAIN; NULL in a query");
    private static final int ANSWERS =
            COLUMNS.string("answers", "The addresses, names and texts among the answers, between commas");
    private static final int ANSWER_IP = COLUMNS.address("answer_ip", "The first address among them");
    private static final int TTL = COLUMNS.integer("ttl", 32, "The lowest of the answers");
    private static final int EDNS_SIZE =
            COLUMNS.integer("edns_size", 16, "The UDP size that EDNS offers; NULL without EDNS");
    private static final int DNSSEC_OK = COLUMNS.flag("dnssec_ok", "Its DO bit");
    private static final int CLIENT_SUBNET = COLUMNS.address("client_subnet", "Its client subnet");
    private static final int LATENCY =
            COLUMNS.integer("latency", 63, "In the first reply, nanoseconds since the first copy of its query");

    public static final Protocol UNICAST = Protocol.of(
                    "DNS",
                    "DNS messages on port 53, over UDP and TCP",
                    "(srcPort = 53 OR destPort = 53) AND (protocol = 17 OR " + TcpDecoder.WHERE + ")",
                    COLUMNS,
                    Dns::overBoth)
            .statelessWithout(LATENCY)
            .withDatagramColumns(Map.of(IS_REPLY, "byte_at(UDP_data, 2) >= 128"));

    public static final Protocol MULTICAST = Protocol.of(
                    "MDNS",
                    "Multicast DNS and LLMNR messages, with the columns of DNS",
                    "protocol = 17 AND (srcPort IN (5353, 5355) OR destPort IN (5353, 5355))",
                    COLUMNS,
                    Dns::new)
            .statelessWithout(LATENCY);

    private static final int PATIENCE_SECONDS = 30;
    private static final int LONGEST_ANSWERS = 4096;
    private static final int OPT = 41;
    private static final int SUBNET_OPTION = 8;

    // The words of a query that awaits its reply.
    private static final int ASKED_NANOS = 0;
    private static final int QUESTION_HASH = 1;

    private final Rows rows;
    private final Names names = new Names();
    private final Conversations<Void> queries;
    private final boolean readsRecords;

    private Dns(Rows rows) {
        this.rows = rows;
        queries = new Conversations<>(rows, 2, (_, _, _) -> {});
        readsRecords = IntStream.rangeClosed(CODE, CLIENT_SUBNET).anyMatch(rows::wants);
    }

    private static Decoder overBoth(Rows rows) {
        Dns dns = new Dns(rows);
        return new BothTransports(new TcpDecoder(rows, 0, connection -> new DnsSession(connection, dns)), dns);
    }

    @Override
    public void accept(Packet packet) {
        message(packet, false, packet.nanos(), packet.payload(), packet.dataLength());
    }

    @Override
    public void advance(long second) {
        queries.advance(second);
    }

    @Override
    public void finish() {
        queries.finish();
    }

    /**
     * It goes as the packet does, unless it is {@code reversed}. Damage after the question leaves the later columns
     * NULL.
     */
    void message(Packet packet, boolean reversed, long nanos, Cursor message, int length) {
        Cursor in = message.fork();
        int id = in.u16();
        int flags = in.u16();
        int questions = in.u16();
        int answers = in.u16();
        int others = in.u16() + in.u16();
        boolean isReply = flags >> 15 != 0;
        rows.begin(packet, reversed, nanos)
                .set(ID, id)
                .set(IS_REPLY, isReply)
                .set(OPCODE, flags >> 11 & 15)
                .set(AUTHORITATIVE, flags >> 10 & 1)
                .set(TRUNCATED, flags >> 9 & 1)
                .set(RECURSIVE, flags >> 8 & 1)
                .set(ANSWER_COUNT, answers)
                .set(LENGTH, length)
                .setIfKnown(CODE, isReply ? flags & 15 : -1);
        int questionStart = in.from();
        if (questions > 0) {
            rows.set(NAME, names.read(in, message)).set(TYPE, in.u16()).set(CLASS, in.u16());
        }
        int questionEnd = in.from();
        if (readsRecords) {
            try {
                for (int i = 1; i < questions; i++) {
                    Names.skip(in);
                    in.skip(4);
                }
                answers(in, message, answers);
                edns(in, others, isReply ? flags & 15 : -1);
            } catch (MalformedException malformed) {
                rows.countMalformed("records " + malformed.reason());
            }
        }
        if (rows.wants(LATENCY)) {
            if (isReply) {
                pairReply(packet, id, nanos);
            } else {
                byte[] question = Arrays.copyOfRange(in.array(), questionStart, questionEnd);
                awaitReply(packet, id, nanos, Arrays.hashCode(question));
            }
        }
        rows.end();
    }

    private void pairReply(Packet packet, int id, long nanos) {
        long query = queries.find(packet, id);
        if (query != 0) {
            rows.setIfKnown(LATENCY, nanos - Conversations.get(query, ASKED_NANOS));
            queries.remove(query);
        }
    }

    /** A repeated question keeps its first time, and another with the same id takes its place. */
    private void awaitReply(Packet packet, int id, long nanos, int questionHash) {
        long query = queries.find(packet, id);
        long deadline = Holds.secondOf(nanos) + PATIENCE_SECONDS;
        if (query == 0) {
            query = queries.open(packet, id, deadline);
        } else if (Conversations.get(query, QUESTION_HASH) == questionHash) {
            return;
        } else {
            queries.expireAt(query, deadline);
        }
        Conversations.set(query, ASKED_NANOS, nanos);
        Conversations.set(query, QUESTION_HASH, questionHash);
    }

    private void answers(Cursor in, Cursor message, int count) {
        StringJoiner texts = new StringJoiner(",");
        IpAddress first = null;
        long lowest = Long.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            Names.skip(in);
            int type = in.u16();
            lowest = Math.min(lowest, in.skip(2).u32());
            Cursor data = in.take(in.u16());
            boolean isAddress = (type == 1 && data.length() == 4) || (type == 28 && data.length() == 16);
            IpAddress address = isAddress ? data.address(data.length()) : null;
            first = first == null ? address : first;
            String text = !rows.wants(ANSWERS) || texts.length() > LONGEST_ANSWERS
                    ? null
                    : address != null ? address.toString() : text(type, data, message);
            if (text != null) {
                texts.add(text);
            }
        }
        if (count > 0) {
            rows.set(TTL, lowest).set(ANSWER_IP, first).set(ANSWERS, texts.toString());
        }
    }

    /** Of NS, CNAME, PTR, DNAME, MX, SRV and TXT. Damage in one costs no other column. */
    private @Nullable String text(int type, Cursor data, Cursor message) {
        try {
            return switch (type) {
                case 2, 5, 12, 39 -> names.read(data, message).text();
                case 15 -> names.read(data.skip(2), message).text();
                case 33 -> names.read(data.skip(6), message).text();
                case 16 -> {
                    StringBuilder all = new StringBuilder();
                    while (!data.isEmpty()) {
                        all.append(data.take(data.u8()).text());
                    }
                    yield all.toString();
                }
                default -> null;
            };
        } catch (MalformedException malformed) {
            rows.countMalformed("records " + malformed.reason());
            return null;
        }
    }

    /** See RFC 6891 and RFC 7871. */
    private void edns(Cursor in, int records, int code) {
        for (int i = 0; i < records; i++) {
            Names.skip(in);
            int type = in.u16();
            int size = in.u16();
            long bits = in.u32();
            Cursor options = in.take(in.u16());
            if (type == OPT) {
                rows.set(EDNS_SIZE, size).set(DNSSEC_OK, bits >> 15 & 1).setIfKnown(CODE, (bits >> 24 << 4) | code);
                while (!options.isEmpty()) {
                    int option = options.u16();
                    Cursor value = options.take(options.u16());
                    if (option == SUBNET_OPTION) {
                        int width = value.u16() == 1 ? 4 : 16;
                        rows.set(
                                CLIENT_SUBNET,
                                Cursor.of(Arrays.copyOf(value.skip(2).copy(), width))
                                        .address(width));
                    }
                }
            }
        }
    }
}
