package io.tapscope.offload.generate;

import static java.util.Objects.requireNonNull;

import io.tapscope.offload.split.Grouping;
import io.tapscope.offload.split.Piece;
import org.agrona.BitUtil;

/**
 * Where the groups of one piece lie in the map. Each processor has two parts: the program fills one while the host
 * empties the other. A part holds the number of its rows, an index, and the rows in order of arrival. An entry of the
 * index has a row's number plus one, under a tag from its hash.
 */
public record Table(Piece piece, int number, int offset, int rows, int rowBytes) {
    public static final int MOST_ROWS = (1 << 20) - 1;
    static final int INDEX = BitUtil.CACHE_LINE_LENGTH;
    static final int TAG_MASK = Integer.MAX_VALUE & ~MOST_ROWS;

    /** A search does not wrap around, so the index has so many entries more. */
    static final int PROBES = 16;

    public Grouping grouping() {
        return requireNonNull(piece.grouping());
    }

    public int partBytes() {
        return BitUtil.align(firstRow() + rows * rowBytes, BitUtil.CACHE_LINE_LENGTH);
    }

    /** Its offset in the map, where the number of its rows is. */
    public int part(int processor, int half) {
        return offset + (2 * processor + half) * partBytes();
    }

    /** In a part. Zeros up to here make it empty. */
    public int firstRow() {
        return INDEX + (PROBES + (1 << indexBits())) * Integer.BYTES;
    }

    /** The index is at most half full. */
    int indexBits() {
        return Integer.SIZE - Integer.numberOfLeadingZeros(2 * rows - 1);
    }
}
