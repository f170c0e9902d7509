package io.tapscope.rts.store;

import io.tapscope.registry.tuple.TupleCodec;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One record of a journal: consecutive rows of a query. Its bytes are a CRC-32C of the rest, the length of the tuples,
 * the number of rows, {@code first}, {@code untilNanos} and the tuples, all little-endian.
 *
 * @param first the position of the first row, counted from 0 over the life of the journal
 * @param untilNanos the time of the stream at which the rows were released, such as the end of their window
 * @param tuples as the {@link TupleCodec} writes them, for the {@link JournalHeader#schema}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StoredRows(long first, int count, long untilNanos, byte[] tuples) {
    static final int HEADER_BYTES = 28;

    /** The position after the last row. */
    public long end() {
        return first + count;
    }

    byte[] encode() {
        ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + tuples.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(0)
                .putInt(tuples.length)
                .putInt(count)
                .putLong(first)
                .putLong(untilNanos)
                .put(tuples);
        return bytes.putInt(0, checksum(bytes.array(), tuples.length)).array();
    }

    /** Null if the bytes are damaged. Padding may follow the record. */
    static @Nullable StoredRows decode(byte[] encoded) {
        ByteBuffer bytes = ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN);
        int length = encoded.length < HEADER_BYTES ? -1 : bytes.getInt(4);
        if (length < 0 || length > encoded.length - HEADER_BYTES || bytes.getInt(0) != checksum(encoded, length)) {
            return null;
        }
        return new StoredRows(
                bytes.getLong(12),
                bytes.getInt(8),
                bytes.getLong(20),
                Arrays.copyOfRange(encoded, HEADER_BYTES, HEADER_BYTES + length));
    }

    private static int checksum(byte[] encoded, int tupleBytes) {
        CRC32C crc = new CRC32C();
        crc.update(encoded, Integer.BYTES, HEADER_BYTES - Integer.BYTES + tupleBytes);
        return (int) crc.getValue();
    }
}
