package io.tapscope.protocols.ip;

import static io.tapscope.protocols.state.Conversations.add;
import static io.tapscope.protocols.state.Conversations.get;
import static io.tapscope.protocols.state.Conversations.set;
import static java.util.Objects.requireNonNullElse;

import io.tapscope.protocols.state.Conversations;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.protocol.Rows;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Two-way flow records. */
public final class Flows implements Decoder {
    private static final Attributes COLUMNS = new Attributes();
    private static final int START =
            COLUMNS.integer("start", 63, "Timestamp of the first packet; `time` is that of the last");
    private static final int DURATION = COLUMNS.integer("duration", 63, "Nanoseconds between them");
    private static final int PACKETS = COLUMNS.integer("packets", 63, "Both ways; a fragmented datagram is one");
    private static final int BYTES = COLUMNS.integer("bytes", 63, "Their `len`, or in a tunnel their `inner_len`");
    private static final int SOURCE_PACKETS =
            COLUMNS.integer("src_packets", 63, "From the source, which is the side that began");
    private static final int SOURCE_BYTES = COLUMNS.integer("src_bytes", 63, "Their bytes");
    private static final int SOURCE_FLAGS = COLUMNS.integer("src_flags", 8, "All TCP flags that they had");
    private static final int DESTINATION_PACKETS = COLUMNS.integer("dest_packets", 63, "From the destination");
    private static final int DESTINATION_BYTES = COLUMNS.integer("dest_bytes", 63, "Their bytes");
    private static final int DESTINATION_FLAGS = COLUMNS.integer("dest_flags", 8, "All TCP flags that they had");
    private static final int ROUND_TRIP =
            COLUMNS.integer("rtt", 63, "Nanoseconds from the last SYN to the ACK that ends the handshake");
    private static final int RETRANSMISSIONS = COLUMNS.integer(
            "retransmissions",
            63,
            "TCP segments with data, SYN or FIN that start before the end of an earlier one, keep-alives apart");
    private static final int ZERO_WINDOWS =
            COLUMNS.integer("zero_windows", 63, "TCP segments with a window of 0 and no SYN, FIN or RST");
    private static final int ENDING = COLUMNS.string(
            "ending",
            "'fin' from both sides, 'rst', 'idle', 'active', 'reused' ports, 'evicted' for room,"
                    + " or 'open' at the end of input");

    public static final Protocol PROTOCOL = Protocol.of(
                    "Flows", "Two-way flows of IP packets", "protocol IS NOT NULL", COLUMNS, Flows::new)
            .withSettings(new Protocol.Setting("idle", 60), new Protocol.Setting("active", 300))
            .withoutPayload();

    private static final int IDLE = 0;
    private static final int ACTIVE = 1;
    private static final long SECOND = 1_000_000_000;
    /** A connection that has ended still gets its last ACK, and repeats. */
    private static final int LINGER_SECONDS = 5;

    // The words of a record. Those that come in pairs are for each direction.
    private static final int FIRST_NANOS = 0;
    private static final int LAST_NANOS = 1;
    private static final int SENT_PACKETS = 2;
    private static final int SENT_BYTES = 4;
    /** The highest sequence number that was reached, above the first. */
    private static final int SEQUENCES = 6;
    /** The time of the SYN, until the handshake makes it the round trip. */
    private static final int HANDSHAKE = 8;
    /** Zero windows above retransmissions. */
    private static final int TROUBLE = 9;
    /** For each direction a byte with the flags of this record, then those of the whole connection, then these bits. */
    private static final int STATE = 10;

    private static final long HAS_SEQUENCE = 1L << 32;
    private static final long IS_REVERSED = 1L << 34;
    private static final long HAS_ROUND_TRIP = 1L << 35;
    private static final long IS_OPEN = 1L << 36;

    private final Rows rows;
    private final Conversations<Void> table;
    private long now;
    private long longestIdle;

    private Flows(Rows rows) {
        this.rows = rows;
        table = new Conversations<>(rows, STATE + 1, this::due);
    }

    @Override
    public void foresee(IntFunction<Packet> packets, int count) {
        table.foresee(packets, count);
    }

    @Override
    public void accept(Packet packet) {
        long record = table.find(packet, 0);
        boolean opens = (packet.flags() & (Packet.SYN | Packet.ACK)) == Packet.SYN;
        if (record != 0 && opens && isAnother(record, packet)) {
            report(record, "reused");
            table.remove(record);
            record = 0;
        }
        long second = packet.second();
        if (record == 0) {
            record = table.open(packet, 0, second + Math.min(rows.setting(IDLE) + 1, rows.setting(ACTIVE)));
            set(record, STATE, (packet.flags() & Packet.SYN) != 0 && !opens ? IS_REVERSED : 0);
        }
        int side = table.direction();
        if ((get(record, SENT_PACKETS) | get(record, SENT_PACKETS + 1)) == 0) {
            set(record, FIRST_NANOS, packet.nanos());
        }
        set(record, LAST_NANOS, Math.max(packet.nanos(), get(record, LAST_NANOS)));
        add(record, SENT_PACKETS + side, 1);
        add(record, SENT_BYTES + side, packet.length());
        if (packet.protocol() == Packet.TCP) {
            follow(record, side, packet);
        }
        table.expireAt(record, Math.min(quietAt(record), get(record, FIRST_NANOS) / SECOND + rows.setting(ACTIVE)));
    }

    @Override
    public void advance(long second) {
        now = second;
        longestIdle = Math.max(longestIdle, rows.setting(IDLE));
        table.advance(second);
    }

    @Override
    public void finish() {
        table.finish();
    }

    @Override
    public long heldSecond() {
        return Math.max(0, now - longestIdle);
    }

    /** A SYN that is no repeat, from a side that has sent before. */
    private boolean isAnother(long record, Packet syn) {
        int side = table.direction();
        return (get(record, STATE) & HAS_SEQUENCE << side) != 0
                && (int) get(record, SEQUENCES + side) != syn.sequence();
    }

    private static void follow(long record, int side, Packet packet) {
        int flags = packet.flags();
        long state = get(record, STATE);
        if ((flags & Packet.SYN) != 0 && (everSent(state, side) & (Packet.SYN | Packet.RST)) == Packet.RST) {
            // It accepts a SYN that it had refused.
            state &= ~((long) Packet.RST << (Short.SIZE + Byte.SIZE * side));
        }
        int sequence = packet.sequence();
        int taken = packet.dataLength() + (flags & Packet.FIN) + (flags >> 1 & 1);
        long sequences = (state & HAS_SEQUENCE << side) != 0
                ? get(record, SEQUENCES + side)
                : (long) sequence << 32 | Integer.toUnsignedLong(sequence);
        int ahead = sequence - (int) (sequences >> 32);
        if (ahead < 0 && taken > 0 && !(ahead == -1 && packet.dataLength() == 1 && taken == 1)) {
            add(record, TROUBLE, 1);
        }
        // A reset may carry any number.
        int gain = (flags & Packet.RST) != 0 ? 0 : Math.max(0, ahead + taken);
        set(record, SEQUENCES + side, sequences + ((long) gain << 32));
        if (packet.window() == 0 && (flags & (Packet.SYN | Packet.FIN | Packet.RST)) == 0) {
            add(record, TROUBLE, 1L << 32);
        }
        if ((state & IS_OPEN) == 0) {
            state = shakeHands(record, side, packet, state);
        }
        state |= (flags & Packet.RST) != 0 ? 0 : HAS_SEQUENCE << side;
        set(record, STATE, state | (flags * 0x1_0001L) << (Byte.SIZE * side));
    }

    private static long shakeHands(long record, int side, Packet packet, long state) {
        int flags = packet.flags() & (Packet.SYN | Packet.ACK | Packet.RST);
        if (flags == Packet.SYN) {
            set(record, HANDSHAKE, packet.nanos());
        } else if (flags == Packet.ACK
                && (everSent(state, side) & Packet.SYN) != 0
                && side == ((state & IS_REVERSED) == 0 ? 0 : 1)) {
            boolean answered = (everSent(state, 1 - side) & Packet.SYN) != 0;
            set(record, HANDSHAKE, packet.nanos() - get(record, HANDSHAKE));
            return state | IS_OPEN | (answered ? HAS_ROUND_TRIP : 0);
        }
        return state;
    }

    private static int everSent(long state, int side) {
        return (int) (state >> (Short.SIZE + Byte.SIZE * side)) & 0xff;
    }

    private static @Nullable String closing(long state) {
        return (everSent(state, 0) & everSent(state, 1) & Packet.FIN) != 0
                ? "fin"
                : ((everSent(state, 0) | everSent(state, 1)) & Packet.RST) != 0 ? "rst" : null;
    }

    private long quietAt(long record) {
        long idle = rows.setting(IDLE);
        return get(record, LAST_NANOS) / SECOND
                + 1
                + (closing(get(record, STATE)) == null ? idle : Math.min(idle, LINGER_SECONDS));
    }

    private void due(long record, long second, Conversations.Cause cause) {
        boolean goesOn = cause == Conversations.Cause.DEADLINE && second < quietAt(record);
        report(
                record,
                goesOn
                        ? "active"
                        : cause == Conversations.Cause.END
                                ? "open"
                                : cause == Conversations.Cause.NO_ROOM ? "evicted" : "idle");
        if (goesOn) {
            IntStream.of(SENT_PACKETS, SENT_PACKETS + 1, SENT_BYTES, SENT_BYTES + 1, TROUBLE)
                    .forEach(word -> set(record, word, 0));
            set(record, STATE, get(record, STATE) & ~(0xffff | HAS_ROUND_TRIP));
            table.expireAt(record, quietAt(record));
        }
    }

    private void report(long record, String ending) {
        long state = get(record, STATE);
        int source = (state & IS_REVERSED) == 0 ? 0 : 1;
        long packets = get(record, SENT_PACKETS) + get(record, SENT_PACKETS + 1);
        if (packets == 0) {
            return;
        }
        rows.begin(table.first(record), source == 1, get(record, LAST_NANOS))
                .set(START, get(record, FIRST_NANOS))
                .set(DURATION, get(record, LAST_NANOS) - get(record, FIRST_NANOS))
                .set(PACKETS, packets)
                .set(BYTES, get(record, SENT_BYTES) + get(record, SENT_BYTES + 1))
                .set(SOURCE_PACKETS, get(record, SENT_PACKETS + source))
                .set(SOURCE_BYTES, get(record, SENT_BYTES + source))
                .set(DESTINATION_PACKETS, get(record, SENT_PACKETS + 1 - source))
                .set(DESTINATION_BYTES, get(record, SENT_BYTES + 1 - source))
                .set(ENDING, requireNonNullElse(closing(state), ending));
        if (table.first(record).protocol() == Packet.TCP) {
            rows.set(SOURCE_FLAGS, state >> (Byte.SIZE * source) & 0xff)
                    .set(DESTINATION_FLAGS, state >> (Byte.SIZE * (1 - source)) & 0xff)
                    .setIfKnown(ROUND_TRIP, (state & HAS_ROUND_TRIP) == 0 ? -1 : get(record, HANDSHAKE))
                    .set(RETRANSMISSIONS, get(record, TROUBLE) & 0xffff_ffffL)
                    .set(ZERO_WINDOWS, get(record, TROUBLE) >>> 32);
        }
        rows.end();
    }
}
