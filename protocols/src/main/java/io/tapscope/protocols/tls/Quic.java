package io.tapscope.protocols.tls;

import static java.util.Objects.requireNonNull;

import io.tapscope.protocols.state.Conversations;
import io.tapscope.protocols.state.Holds;
import io.tapscope.protocols.state.Pieces;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.MalformedException;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.protocol.Rows;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the hellos in the Initial packets of QUIC; see RFC 9000, sections 17.2 and 19. */
public final class Quic implements Decoder {
    private static final Attributes COLUMNS = Handshake.newColumns();
    private static final int VERSION =
            COLUMNS.integer("quic_version", 32, "Of the client's first packet; 1, 2 and drafts 29 to 32 can be read");

    public static final Protocol PROTOCOL = Protocol.of(
            "QUIC",
            "QUIC handshakes on any port, with the columns of TLS",
            "protocol = 17 AND byte_at(UDP_data, 0) >= 128",
            COLUMNS,
            Quic::new);

    private static final int CLIENT = 0;
    private static final int SERVER = 1;
    private static final int SHORTEST_BYTES = 27;
    /** After its row, so that repeated packets give no second one. */
    private static final int LINGER_SECONDS = 30;

    private final Rows rows;
    private final Conversations<Attempt> attempts;
    private final Holds holds = new Holds();
    private final InitialKeys.Ciphers ciphers = InitialKeys.Ciphers.create();

    private static final class Attempt {
        final Pieces[] waiting = {new Pieces(), new Pieces()};
        final long[] next = new long[2];
        final long version;
        byte[] firstId;

        @Nullable
        Handshake handshake = new Handshake('q');

        long heldSecond = Holds.NONE;
        long chargedBytes;

        Attempt(long version, byte[] firstId) {
            this.version = version;
            this.firstId = firstId;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Initial(long version, byte[] destinationId, byte[] sourceId, byte[] bytes, int numberOffset) {}

    private Quic(Rows rows) {
        this.rows = rows;
        attempts = new Conversations<>(rows, 0, this::due);
    }

    /** Initial packets come first in their datagram. */
    @Override
    public void accept(Packet packet) {
        Cursor in = packet.payload();
        while (in.length() >= SHORTEST_BYTES
                && InitialKeys.isInitial(in.peek(0), in.fork().skip(1).u32())) {
            Cursor start = in.fork();
            long version = in.skip(1).u32();
            byte[] destinationId = in.take(in.u8()).copy();
            byte[] sourceId = in.take(in.u8()).copy();
            long length = number(in.skip(number(in)));
            int numberOffset = in.from() - start.from();
            in.skip(length);
            try {
                accept(
                        packet,
                        new Initial(
                                version,
                                destinationId,
                                sourceId,
                                start.take(numberOffset + length).copy(),
                                numberOffset));
            } catch (GeneralSecurityException refused) {
                throw new MalformedException("an Initial does not decrypt");
            }
        }
    }

    @Override
    public void advance(long second) {
        attempts.advance(second);
    }

    @Override
    public void finish() {
        attempts.finish();
    }

    @Override
    public long heldSecond() {
        return holds.earliest();
    }

    /** An attempt goes by the client's own ID, which is the destination of the server's packets. */
    private void accept(Packet packet, Initial initial) throws GeneralSecurityException {
        long record = attempts.find(packet, Arrays.hashCode(initial.destinationId));
        int side = record != 0 && attempts.direction() == SERVER ? SERVER : CLIENT;
        record = side == SERVER ? record : attempts.find(packet, Arrays.hashCode(initial.sourceId));
        Attempt attempt = record == 0 ? null : attempts.attached(record);
        if (attempt != null && (attempt.handshake == null || attempt.handshake.isRead(side))) {
            return;
        }
        Cursor frames = attempt == null ? null : open(initial, attempt.firstId, side);
        // After a Retry, the keys follow from the new ID.
        if (frames == null && side == CLIENT) {
            frames = open(initial, initial.destinationId, CLIENT);
            if (frames != null && attempt == null) {
                record = attempts.open(
                        packet, Arrays.hashCode(initial.sourceId), packet.second() + Handshake.PATIENCE_SECONDS + 1);
                attempt = attempts.attach(record, new Attempt(initial.version, initial.destinationId));
            } else if (frames != null && attempt != null) {
                attempt.firstId = initial.destinationId;
            }
        }
        if (frames == null || attempt == null) {
            throw new MalformedException("an Initial does not decrypt");
        }
        try {
            read(attempt, side, frames, packet.nanos());
        } finally {
            account(record, attempt, packet.second());
        }
    }

    private @Nullable Cursor open(Initial initial, byte[] firstId, int side) throws GeneralSecurityException {
        return new InitialKeys(ciphers, initial.version, firstId, side == CLIENT)
                .open(ciphers, initial.bytes, initial.numberOffset);
    }

    private static void read(Attempt attempt, int side, Cursor frames, long nanos) {
        Pieces waiting = attempt.waiting[side];
        while (!frames.isEmpty()) {
            int type = frames.u8();
            if (type == 2 || type == 3) {
                number(frames);
                number(frames);
                for (long numbers = 2 * number(frames) + (type == 3 ? 4 : 1); numbers > 0; numbers--) {
                    number(frames);
                }
            } else if (type == 6) {
                long offset = number(frames);
                Cursor data = frames.take(number(frames));
                MalformedException.unless(offset <= Hello.MOST_BYTES, "a hello is too long");
                waiting.add(offset, data, data.length(), nanos, attempt.next[side]);
            } else if (type > 1) {
                break;
            }
        }
        while (!waiting.isEmpty() && waiting.first().offset() == attempt.next[side]) {
            Pieces.Piece piece = waiting.removeFirst();
            attempt.next[side] = piece.end();
            requireNonNull(attempt.handshake).add(side, Cursor.of(piece.bytes()), nanos);
        }
    }

    private void account(long record, Attempt attempt, long second) {
        Handshake handshake = requireNonNull(attempt.handshake);
        if (handshake.isRead(CLIENT) && handshake.isRead(SERVER)) {
            report(record, attempt);
            attempts.expireAt(record, second + LINGER_SECONDS);
        } else {
            hold(
                    attempt,
                    Holds.secondOf(handshake.owedNanos()),
                    300
                            + handshake.heapBytes()
                            + attempt.waiting[CLIENT].heapBytes()
                            + attempt.waiting[SERVER].heapBytes());
            attempts.makeRoom();
        }
    }

    private void due(long record, long second, Conversations.Cause cause) {
        Attempt attempt = attempts.attached(record);
        if (attempt.handshake != null) {
            report(record, attempt);
            if (cause == Conversations.Cause.DEADLINE) {
                attempts.expireAt(record, second + LINGER_SECONDS);
                return;
            }
        }
        hold(attempt, Holds.NONE, 0);
    }

    private void report(long record, Attempt attempt) {
        Handshake handshake = requireNonNull(attempt.handshake);
        if (handshake.owedNanos() != Holds.NONE) {
            handshake
                    .report(rows.begin(attempts.first(record), false, handshake.owedNanos()))
                    .set(VERSION, attempt.version)
                    .end();
        }
        attempt.handshake = null;
        Arrays.setAll(attempt.waiting, _ -> new Pieces());
        hold(attempt, Holds.NONE, 300);
    }

    private void hold(Attempt attempt, long second, long bytes) {
        holds.move(attempt.heldSecond, second);
        attempt.heldSecond = second;
        rows.hold(bytes - attempt.chargedBytes, true);
        attempt.chargedBytes = bytes;
    }

    /** Its first two bits give its length. */
    private static long number(Cursor in) {
        int width = 1 << (Math.max(0, in.peek(0)) >> 6);
        return in.number(width) & (-1L >>> (Long.SIZE + 2 - Byte.SIZE * width));
    }
}
