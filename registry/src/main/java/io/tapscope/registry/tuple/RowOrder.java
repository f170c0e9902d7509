package io.tapscope.registry.tuple;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An order on rows, flattened to a list of parts that each compare as one unsigned number or as one string. */
public final class RowOrder {
    private final Part[] parts;

    /**
     * One lane, with how to turn it into an unsigned rank.
     *
     * @param length the length lane, if {@code lane} points at a string
     */
    public record Part(Lane lane, @Nullable Lane length, boolean isFloat, boolean isPresence, long flippedBits) {
        public static final int DIGIT_BYTES = 7;

        public static Part of(Slot slot, int lane, boolean descending) {
            boolean signed = slot.type() == Type.INT || slot.type() == Type.FLOAT;
            long flipped = (descending ? -1L : 0) ^ (signed ? Long.MIN_VALUE : 0);
            Lane length = slot.type() == Type.STRING ? slot.lane(1) : null;
            return new Part(slot.lane(lane), length, slot.type() == Type.FLOAT, false, flipped);
        }

        public long rank(long row) {
            long value = isPresence ? Long.signum(lane.read(row)) : lane.read(row);
            return (isFloat ? value ^ ((value >> 63) >>> 1) : value) ^ flippedBits;
        }

        /**
         * For a string: the rank of its next {@link #DIGIT_BYTES} after those that are skipped. The lowest byte tells
         * how many are left, so a string that ends comes before one that goes on with zeros.
         */
        public long rank(long row, int skipped) {
            long text = lane.read(row) + skipped;
            long left = requireNonNull(length).read(row) - skipped;
            long digit = left > DIGIT_BYTES ? Memory.u64(text) >>> Byte.SIZE : 0;
            for (int i = 0; left <= DIGIT_BYTES && i < DIGIT_BYTES; i++) {
                digit = digit << Byte.SIZE | (i < left ? Memory.u8(text + i) : 0);
            }
            return (digit << Byte.SIZE | Math.min(left, DIGIT_BYTES + 1)) ^ flippedBits;
        }

        /** The bits of the value that has this rank. */
        public long valueOf(long rank) {
            long value = rank ^ flippedBits;
            return isFloat ? value ^ ((value >> 63) >>> 1) : value;
        }

        int compare(long left, long right) {
            if (length == null) {
                return Long.compareUnsigned(rank(left), rank(right));
            }
            int order = Memory.compare(lane.read(left), length.read(left), lane.read(right), length.read(right));
            return flippedBits == 0 ? order : -order;
        }
    }

    public RowOrder(Layout layout, List<SortKey> keys) {
        List<Part> flattened = new ArrayList<>();
        for (SortKey key : keys) {
            Slot slot = layout.slot(key.column());
            Lane presence = slot.presence();
            if (presence != null) {
                flattened.add(new Part(presence, null, false, true, key.nullsFirst() ? 0 : -1L));
            }
            for (int lane = 0; lane < (slot.type() == Type.IP ? 3 : 1); lane++) {
                flattened.add(Part.of(slot, lane, key.descending()));
            }
        }
        parts = flattened.toArray(Part[]::new);
    }

    public int parts() {
        return parts.length;
    }

    public Part part(int index) {
        return parts[index];
    }

    public int compare(long left, long right) {
        for (Part part : parts) {
            int order = part.compare(left, right);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
