package io.tapscope.protocols.state;

import io.tapscope.registry.protocol.Cursor;
import java.util.Map;
import java.util.TreeMap;

/** Parts of a stream of bytes that wait for those before them. Where two overlap, the one that came first holds. */
public final class Pieces {
    private static final int PIECE_BYTES = 120;

    private final TreeMap<Long, Piece> pieces = new TreeMap<>();
    private long length;
    private long heapBytes;

    /**
     * Of its {@code length} on the wire, only the first {@code bytes} were captured. Only TCP has an acknowledgment.
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Piece(long offset, byte[] bytes, int length, long nanos, int acknowledgment) {
        public long end() {
            return offset + length;
        }
    }

    /** Keeps what is new of the part that lies at or after {@code floor}. */
    public void add(long offset, Cursor captured, int wireLength, long nanos, long floor) {
        add(offset, captured, wireLength, nanos, floor, 0);
    }

    public void add(long offset, Cursor captured, int wireLength, long nanos, long floor, int acknowledgment) {
        long end = offset + wireLength;
        for (long from = Math.max(offset, floor); from < end; ) {
            Map.Entry<Long, Piece> before = pieces.floorEntry(from);
            if (before != null && before.getValue().end() > from) {
                from = before.getValue().end();
                continue;
            }
            Long after = pieces.higherKey(from);
            long to = after == null ? end : Math.min(end, after);
            Cursor rest = captured.fork().skip(Math.min(captured.length(), from - offset));
            Piece piece = new Piece(
                    from,
                    rest.take(Math.min(rest.length(), to - from)).copy(),
                    (int) (to - from),
                    nanos,
                    acknowledgment);
            pieces.put(from, piece);
            length += piece.length;
            heapBytes += PIECE_BYTES + piece.bytes.length;
            from = to;
        }
    }

    public boolean isEmpty() {
        return pieces.isEmpty();
    }

    public Piece first() {
        return pieces.firstEntry().getValue();
    }

    public Piece last() {
        return pieces.lastEntry().getValue();
    }

    public Piece removeFirst() {
        Piece piece = pieces.pollFirstEntry().getValue();
        length -= piece.length;
        heapBytes -= PIECE_BYTES + piece.bytes.length;
        return piece;
    }

    /** Of all on the wire. */
    public long length() {
        return length;
    }

    public long heapBytes() {
        return heapBytes;
    }

    /** The end of the last piece that came before this time, or the lowest long. */
    public long reachBefore(long nanos) {
        for (Piece piece : pieces.reversed().values()) {
            if (piece.nanos < nanos) {
                return piece.end();
            }
        }
        return Long.MIN_VALUE;
    }

    public long earliestNanos() {
        return pieces.values().stream().mapToLong(Piece::nanos).min().orElse(Holds.NONE);
    }
}
