package io.tapscope.protocols.tls;

import io.tapscope.protocols.state.Holds;
import io.tapscope.protocols.tcp.Connection;
import io.tapscope.protocols.tcp.Session;
import io.tapscope.protocols.tcp.TcpDecoder;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Protocol;

/** Finds the hellos of a TCP connection. They start it, or follow some lines of text, as after STARTTLS or CONNECT. */
public final class Tls implements Session {
    public static final Protocol PROTOCOL = Protocol.of(
            "TLS",
            "TLS handshakes over TCP, on any port",
            TcpDecoder.WHERE,
            Handshake.newColumns(),
            rows -> new TcpDecoder(rows, Handshake.PATIENCE_SECONDS, Tls::new));

    private static final int HANDSHAKE_RECORD = 22;
    private static final int HEADER_BYTES = 5;
    private static final int MOST_TEXT_BYTES = 4096;

    private final Connection connection;
    private final Handshake handshake = new Handshake('t');
    private final Records[] sides = {new Records(), new Records()};

    /** Where one side stands. */
    private static final class Records {
        /** The bytes of a record's header so far, or -1 within a line of text. */
        int headerBytes;

        int header;
        int left;
        int textBytes;
        boolean isOver;
    }

    private Tls(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void data(int side, Cursor bytes, long nanos) {
        Records records = sides[side];
        while (!bytes.isEmpty() && !records.isOver) {
            if (records.left > 0) {
                Cursor part = bytes.take(Math.min(records.left, bytes.length()));
                records.left -= part.length();
                handshake.add(side, part, nanos);
                records.isOver = handshake.isRead(side);
            } else {
                seek(records, bytes.u8());
            }
        }
        endIfOver();
    }

    @Override
    public void gap(int side, long length, long nanos) {
        if (!sides[side].isOver && sides[side].left > 0) {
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

    private static void seek(Records records, int next) {
        boolean fits = records.headerBytes == 0
                ? next == HANDSHAKE_RECORD
                : records.headerBytes == 1 ? next == 3 : records.headerBytes > 1;
        if (!fits) {
            records.headerBytes = next == '\n' ? 0 : -1;
            boolean isText = next >= ' ' || next == '\r' || next == '\n' || next == '\t';
            records.isOver = !isText || ++records.textBytes > MOST_TEXT_BYTES;
            return;
        }
        records.header = records.header << 8 | next;
        if (++records.headerBytes == HEADER_BYTES) {
            records.headerBytes = 0;
            records.left = records.header & 0xffff;
        }
    }
}
