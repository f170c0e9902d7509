package io.tapscope.protocols.dns;

import io.tapscope.protocols.state.Unread;
import io.tapscope.protocols.tcp.Connection;
import io.tapscope.protocols.tcp.Session;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.MalformedException;

/** DNS over TCP, where each message follows its length. */
final class DnsSession implements Session {
    private final Connection connection;
    private final Dns dns;
    private final Unread[] unread = {new Unread(), new Unread()};
    /** What is still to come of a message that a gap has cut. */
    private final long[] skipped = new long[2];

    DnsSession(Connection connection, Dns dns) {
        this.connection = connection;
        this.dns = dns;
    }

    @Override
    public void data(int side, Cursor bytes, long nanos) {
        long skip = Math.min(skipped[side], bytes.length());
        skipped[side] -= skip;
        Cursor in = unread[side].with(bytes.skip(skip));
        while (in.length() >= 2 && in.length() >= 2 + in.fork().u16()) {
            int length = in.u16();
            read(side, in.take(length), length, nanos);
        }
        unread[side].keep(in);
    }

    /** After a gap that passes the end of a message, the next bytes are taken for the start of one. */
    @Override
    public void gap(int side, long length, long nanos) {
        Cursor in = unread[side].all();
        if (in.length() >= 2) {
            int whole = in.u16();
            skipped[side] = (long) whole - in.length();
            read(side, in, whole, nanos);
        }
        skipped[side] = Math.max(0, skipped[side] - length);
        unread[side].clear();
    }

    @Override
    public boolean isIdle() {
        return unread[0].size() + unread[1].size() == 0 && skipped[0] + skipped[1] == 0;
    }

    @Override
    public int heapBytes() {
        return 130 + unread[0].heapBytes() + unread[1].heapBytes();
    }

    private void read(int side, Cursor message, int length, long nanos) {
        try {
            dns.message(connection.packet(), side == 1, nanos, message, length);
        } catch (MalformedException malformed) {
            connection.rows().countMalformed(malformed.reason());
        }
    }
}
