package io.tapscope.protocols.tls;

import io.tapscope.protocols.state.Holds;
import io.tapscope.protocols.tcp.Connection;
import io.tapscope.protocols.tcp.Session;
import io.tapscope.protocols.tcp.TcpDecoder;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Protocol;

/** Finds the hellos of a TCP connection. They start it, or follow a preamble such as STARTTLS, CONNECT or SOCKS. */
public final class Tls implements Session {
    public static final Protocol PROTOCOL = Protocol.of(
            "TLS",
            "TLS handshakes over TCP, on any port",
            TcpDecoder.WHERE,
            Handshake.newColumns(),
            rows -> new TcpDecoder(rows, Handshake.PATIENCE_SECONDS, Tls::new));

    private static final int HANDSHAKE_RECORD = 22;
    private static final int HEADER_BYTES = 5;
    private static final int MOST_PREAMBLE_BYTES = 4096;

    private final Connection connection;
    private final Handshake handshake = new Handshake('t');
    private final Records[] sides = {new Records(), new Records()};

    /** Where one side stands. */
    private static final class Records {
        /** The last bytes outside a record, the latest lowest. */
        long header;
        /** How many more it takes until none of them can start a header. */
        int pending;

        int left;
        int preambleBytes;
        boolean hasBegun;
        boolean isOver;
    }

    private Tls(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void data(int side, Cursor bytes, long nanos) {
        Records records = sides[side];
        while (!bytes.isEmpty() && !records.isOver) {
            if (records.left > 0 && !records.hasBegun) {
                records.hasBegun = bytes.peek(0) == Hello.CLIENT || bytes.peek(0) == Hello.SERVER;
                records.left = records.hasBegun ? records.left : 0;
            } else if (records.left > 0) {
                Cursor part = bytes.take(Math.min(records.left, bytes.length()));
                records.left -= part.length();
                records.header = 0;
                records.pending = 0;
                handshake.add(side, part, nanos);
                records.isOver = handshake.isRead(side);
            } else {
                seek(records, bytes);
            }
        }
        endIfOver();
    }

    @Override
    public void gap(int side, long length, long nanos) {
        if (!sides[side].isOver && sides[side].hasBegun) {
            connection.rows().countMalformed("a hello is cut short");
        }
        end(side, nanos);
    }

    @Override
    public void end(int side, long nanos) {
        sides[side].isOver = true;
        endIfOver();
    }

    @Override
    public long owedNanos() {
        return handshake.owedNanos();
    }

    @Override
    public void giveUp(long beforeNanos) {
        if (owedNanos() < beforeNanos) {
            handshake
                    .report(connection.begin(handshake.clientSide(), owedNanos()))
                    .end();
            connection.ignore();
        }
    }

    @Override
    public boolean isIdle() {
        return false;
    }

    @Override
    public int heapBytes() {
        return 120 + handshake.heapBytes();
    }

    private void endIfOver() {
        int client = connection.client();
        if ((sides[0].isOver && sides[1].isOver)
                || (client >= 0 && sides[client].isOver && owedNanos() == Holds.NONE)) {
            connection.ignore();
        }
    }

    private static void seek(Records records, Cursor bytes) {
        int found = records.pending == 0 ? bytes.indexOf(HANDSHAKE_RECORD) : 0;
        int skipped = found < 0 ? bytes.length() - 1 : found;
        int next = bytes.skip(skipped).u8();
        records.preambleBytes += skipped + 1;
        records.isOver = !records.hasBegun && records.preambleBytes > MOST_PREAMBLE_BYTES + HEADER_BYTES;
        records.header = (skipped == 0 ? records.header << 8 : 0) | next;
        records.pending = next == HANDSHAKE_RECORD ? HEADER_BYTES - 1 : Math.max(0, records.pending - 1);
        // The type, and a version from SSL 3.0 to TLS 1.3.
        long version = (records.header >>> 16 & 0xff_ffff) - (HANDSHAKE_RECORD << 16);
        records.left = version >= 0x0300 && version <= 0x0304 ? (int) records.header & 0xffff : 0;
    }
}
