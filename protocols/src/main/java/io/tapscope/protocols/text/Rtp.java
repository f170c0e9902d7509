package io.tapscope.protocols.text;

import io.tapscope.protocols.state.Conversations;
import io.tapscope.protocols.state.Holds;
import io.tapscope.protocols.state.Recent;
import io.tapscope.protocols.tcp.TcpDecoder;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.protocol.Rows;
import io.tapscope.registry.type.IpAddress;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loss and jitter, as RFC 3550 defines them, of the RTP that goes where SIP or RTSP has said it would. */
public final class Rtp implements Decoder {
    private static final Attributes COLUMNS = new Attributes();
    private static final int SOURCE =
            COLUMNS.integer("ssrc", 32, "Synchronisation source; `time` is that of the row's first packet");
    private static final int CALL = COLUMNS.string("call_id", "Of the message that set it up");
    private static final int TYPE = COLUMNS.integer("payload_type", 7, "Of its first packet");
    private static final int CODEC = COLUMNS.string("codec", "What that stands for");
    private static final int PACKETS = COLUMNS.integer("packets", 63, "That came");
    private static final int BYTES = COLUMNS.integer("bytes", 63, "Their UDP payload");
    private static final int LOST =
            COLUMNS.integer("lost", 64, "Those expected less those that came; copies can make it negative");
    private static final int JITTER =
            COLUMNS.integer("jitter", 63, "The running estimate at the last packet, in nanoseconds");
    private static final int MOST_JITTER = COLUMNS.integer("max_jitter", 63, "Its highest value");

    public static final Protocol PROTOCOL = Protocol.of(
                    "RTP",
                    "Ten seconds of a media stream over UDP that SIP or RTSP set up",
                    "protocol = 17 AND byte_at(UDP_data, 0) >> 6 = 2 OR " + Signalling.STARTS_WITH_CAPITAL + " OR "
                            + TcpDecoder.WHERE,
                    COLUMNS,
                    Rtp::new)
            .acrossConversations();

    private static final int ROW_SECONDS = 10;
    private static final int IDLE_SECONDS = 300;
    private static final int HEADER_BYTES = 12;
    private static final int STREAM_BYTES = 300;
    /** A longer jump in the sequence is a restart of the sender. */
    private static final int LONGEST_DROPOUT = 3000;

    private static final Pattern PORTS = Pattern.compile("(client_|server_|;)port=(\\d{1,5})");
    private static final Pattern RATE = Pattern.compile("[^/]*/([1-9]\\d{0,8})(/.*)?");

    private final Rows rows;
    private final Decoder signalling;
    private final Recent<String, Setup> setups;
    private final Conversations<Source> sources;
    private final Holds holds = new Holds();

    private record Setup(@Nullable String call, List<Media> media) {
        @Nullable
        String codec(int type) {
            return media.stream()
                    .map(each -> each.codec(type))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
    }

    private static final class Source {
        @Nullable
        String call;

        @Nullable
        String codec;

        long id;
        int type;
        double nanosPerTick;
        int highest;
        int lastTick;
        long lastNanos;
        double jitter;

        long firstNanos = Holds.NONE;
        long packets;
        long bytes;
        long expected;
        double mostJitter;
    }

    private Rtp(Rows rows) {
        this.rows = rows;
        signalling = Signalling.overBoth(rows, this::setUp, Signalling.SIP_VERSION, Signalling.RTSP_VERSION);
        setups = new Recent<>(rows.allocator(), IDLE_SECONDS, (_, forRoom) -> {
            if (forRoom) {
                rows.countGivenUp();
            }
        });
        sources = new Conversations<>(rows, 0, this::due);
    }

    @Override
    public void foresee(IntFunction<Packet> packets, int count) {
        signalling.foresee(packets, count);
    }

    @Override
    public void accept(Packet packet) {
        Cursor in = packet.protocol() == Packet.UDP ? packet.payload() : null;
        if (in == null || in.peek(0) >> 6 != 2) {
            signalling.accept(packet);
            return;
        }
        int type = in.peek(1) & 0x7f;
        // RTCP may share the port; see RFC 5761.
        if (in.length() < HEADER_BYTES || (type >= 64 && type < 96)) {
            return;
        }
        int sequence = in.skip(2).u16();
        int tick = (int) in.u32();
        long id = in.u32();
        long record = sources.find(packet, salt(packet, id));
        record = record != 0 ? record : open(packet, id, type, sequence);
        if (record != 0) {
            count(record, packet, type, sequence, tick);
        }
    }

    @Override
    public void advance(long second) {
        setups.advance(second);
        signalling.advance(second);
        sources.advance(second);
    }

    @Override
    public void finish() {
        signalling.finish();
        setups.finish();
        sources.finish();
    }

    @Override
    public long heldSecond() {
        return holds.earliest();
    }

    private void setUp(Signalling.Message message) {
        for (Media media : message.media()) {
            expect(media.address(), media.port(), new Setup(message.callId(), List.of(media)));
        }
        Cursor transport = message.head().header("transport");
        if (transport != null && message.head().status() / 100 == 2) {
            IpAddress server = message.reversed()
                    ? message.packet().destination()
                    : message.packet().source();
            IpAddress client = message.reversed()
                    ? message.packet().source()
                    : message.packet().destination();
            PORTS.matcher(transport.text())
                    .results()
                    .forEach(port -> expect(
                            port.group(1).equals("client_") ? client : server,
                            Integer.parseInt(port.group(2)),
                            new Setup(message.callId(), message.described())));
        }
    }

    private void expect(@Nullable IpAddress address, int port, Setup setup) {
        if (address != null && port > 0) {
            setups.put(
                    address + " " + port,
                    setup,
                    2000L * setup.media.size() + String.valueOf(setup.call).length());
        }
    }

    /** Behind address translation, only the sender may have been announced. Returns 0 if neither end was. */
    private long open(Packet packet, long id, int type, int sequence) {
        Setup setup = setups.get(packet.destination() + " " + packet.destinationPort());
        setup = setup != null ? setup : setups.get(packet.source() + " " + packet.sourcePort());
        if (setup == null) {
            return 0;
        }
        long record = sources.open(packet, salt(packet, id), packet.second() + ROW_SECONDS);
        Source source = sources.attach(record, new Source());
        source.call = setup.call;
        source.codec = setup.codec(type);
        source.id = id;
        source.type = type;
        source.highest = sequence - 1;
        Matcher rate = RATE.matcher(String.valueOf(source.codec));
        source.nanosPerTick = rate.matches() ? 1e9 / Integer.parseInt(rate.group(1)) : 0;
        rows.hold(heapBytes(source), true);
        return record;
    }

    private void count(long record, Packet packet, int type, int sequence, int tick) {
        Source source = sources.attached(record);
        if (source.firstNanos == Holds.NONE) {
            source.firstNanos = packet.nanos();
            holds.move(Holds.NONE, packet.second());
            sources.expireAt(record, packet.second() + ROW_SECONDS);
        }
        int ahead = (short) (sequence - source.highest);
        boolean restarts = Math.abs(ahead) > LONGEST_DROPOUT;
        source.expected += restarts ? 1 : Math.max(0, ahead);
        source.highest = restarts || ahead > 0 ? sequence : source.highest;
        source.packets++;
        source.bytes += packet.dataLength();
        // The timestamps of another type, such as telephone events, need not follow the clock.
        if (type == source.type) {
            if (source.lastNanos != 0 && !restarts) {
                double deviation =
                        (double) (packet.nanos() - source.lastNanos) - (tick - source.lastTick) * source.nanosPerTick;
                source.jitter += (Math.abs(deviation) - source.jitter) / 16;
            }
            source.mostJitter = Math.max(source.mostJitter, source.jitter);
            source.lastNanos = packet.nanos();
            source.lastTick = tick;
        }
    }

    private void due(long record, long second, Conversations.Cause cause) {
        Source source = sources.attached(record);
        boolean hasRow = source.firstNanos != Holds.NONE;
        if (hasRow) {
            rows.begin(sources.first(record), false, source.firstNanos)
                    .set(SOURCE, source.id)
                    .set(CALL, source.call)
                    .set(TYPE, source.type)
                    .set(CODEC, source.codec)
                    .set(PACKETS, source.packets)
                    .set(BYTES, source.bytes)
                    .set(LOST, source.expected - source.packets)
                    .setIfKnown(JITTER, source.nanosPerTick == 0 ? -1 : Math.round(source.jitter))
                    .setIfKnown(MOST_JITTER, source.nanosPerTick == 0 ? -1 : Math.round(source.mostJitter))
                    .end();
            holds.move(Holds.secondOf(source.firstNanos), Holds.NONE);
            source.firstNanos = Holds.NONE;
            source.packets = 0;
            source.bytes = 0;
            source.expected = 0;
            source.mostJitter = 0;
        }
        if (hasRow && cause == Conversations.Cause.DEADLINE) {
            sources.expireAt(record, second + IDLE_SECONDS);
        } else {
            rows.hold(-heapBytes(source), true);
        }
    }

    private static int heapBytes(Source source) {
        return STREAM_BYTES + String.valueOf(source.call).length();
    }

    /** An echo sends the same source back the other way. */
    private static int salt(Packet packet, long id) {
        return (int) (packet.sourcePort() < packet.destinationPort() ? ~id : id);
    }
}
