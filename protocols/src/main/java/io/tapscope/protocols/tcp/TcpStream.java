package io.tapscope.protocols.tcp;

import io.tapscope.protocols.state.Holds;
import io.tapscope.protocols.state.Unread;
import io.tapscope.registry.protocol.Attributes;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Protocol;

/** The bytes of a connection, in blocks that do not depend on its segments. */
public final class TcpStream implements Session {
    private static final Attributes COLUMNS = new Attributes();
    private static final int FROM_CLIENT =
            COLUMNS.flag("from_client", "Whether the source sent the SYN; NULL if that was missed");
    private static final int OFFSET = COLUMNS.integer("offset", 63, "How many bytes the source had sent before");
    private static final int MISSING =
            COLUMNS.integer("missing", 63, "How many of the last of those were not captured");
    private static final int DATA = COLUMNS.string("data", "Up to 64 KiB; `time` is that of the first");
    private static final int BEFORE = COLUMNS.string("before", "Up to 4 KiB that came right before them");

    private static final int PATIENCE_SECONDS = 60;

    public static final Protocol PROTOCOL = Protocol.of(
            "TCPStream",
            "What each side of a TCP connection sent, in order and once",
            TcpDecoder.WHERE,
            COLUMNS,
            rows -> new TcpDecoder(rows, PATIENCE_SECONDS, TcpStream::new));

    private static final int BLOCK_BYTES = 64 << 10;
    private static final int BEFORE_BYTES = 4 << 10;

    private final Connection connection;
    private final Block[] blocks = {new Block(), new Block()};

    private static final class Block {
        final Unread bytes = new Unread();
        /** So many of the bytes belong to earlier rows. */
        int before;

        long offset;
        long missing;
        long nanos = Holds.NONE;
    }

    private TcpStream(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void data(int side, Cursor bytes, long nanos) {
        Block block = blocks[side];
        while (!bytes.isEmpty()) {
            block.nanos = Math.min(block.nanos, nanos);
            block.bytes.append(bytes.take(Math.min(bytes.length(), block.before + BLOCK_BYTES - block.bytes.size())));
            if (block.bytes.size() == block.before + BLOCK_BYTES) {
                report(side);
            }
        }
    }

    @Override
    public void gap(int side, long length, long nanos) {
        end(side, nanos);
        blocks[side].offset += length;
        blocks[side].missing += length;
    }

    @Override
    public void end(int side, long nanos) {
        report(side);
        blocks[side].bytes.clear();
        blocks[side].before = 0;
    }

    @Override
    public long owedNanos() {
        return Math.min(blocks[0].nanos, blocks[1].nanos);
    }

    @Override
    public void giveUp(long beforeNanos) {
        while (owedNanos() < beforeNanos) {
            report(blocks[0].nanos <= blocks[1].nanos ? 0 : 1);
        }
    }

    @Override
    public boolean isIdle() {
        return false;
    }

    @Override
    public int heapBytes() {
        return 200 + blocks[0].bytes.heapBytes() + blocks[1].bytes.heapBytes();
    }

    private void report(int side) {
        Block block = blocks[side];
        if (block.nanos == Holds.NONE) {
            return;
        }
        Cursor bytes = block.bytes.all();
        connection
                .begin(side, block.nanos)
                .setIfKnown(FROM_CLIENT, connection.client() < 0 ? -1 : connection.client() == side ? 1 : 0)
                .set(OFFSET, block.offset)
                .set(MISSING, block.missing)
                .set(BEFORE, bytes.take(block.before))
                .set(DATA, bytes)
                .end();
        block.offset += bytes.length();
        block.missing = 0;
        block.nanos = Holds.NONE;
        block.before = connection.rows().wants(BEFORE) ? Math.min(BEFORE_BYTES, block.bytes.size()) : 0;
        block.bytes.keep(block.bytes.all().skip(block.bytes.size() - block.before));
    }
}
