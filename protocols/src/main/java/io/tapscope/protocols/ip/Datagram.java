package io.tapscope.protocols.ip;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.protocols.state.Pieces;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.MalformedException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An IP datagram of which some fragments have come. */
final class Datagram {
    private static final int IPV6_BYTES = 40;
    private static final int FRAGMENT_HEADER = 44;
    private static final int AUTHENTICATION = 51;
    private static final int LONGEST = 0xffff;

    private final Pieces pieces = new Pieces();
    private @Nullable Fragment first;
    private long end = -1;

    /** The bytes of a whole frame, which on the wire may have had more. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Whole(byte[] frame, int wireLength, int linkType) {}

    /**
     * One fragment, with the offsets of its parts in its frame.
     *
     * @param outerNetwork that of the IP header of the tunnel that it is in, or else its own
     * @param headerEnd where the headers end that the datagram keeps
     * @param typePlace the IPv6 byte that names the fragment header
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Fragment(
            byte[] frame,
            int linkType,
            int outerNetwork,
            int network,
            int headerEnd,
            int typePlace,
            int data,
            int length,
            int offset,
            boolean isLast) {
        /** The packet at {@code network} ends at {@code wireEnd}. */
        static Fragment of(byte[] frame, int linkType, int outerNetwork, int network, int wireEnd) {
            Cursor in = new Cursor(frame, network, frame.length);
            if (in.peek(0) >>> 4 == 4) {
                int data = network + (in.peek(0) & 15) * 4;
                int bits = in.fork().skip(6).u16();
                in.skip(data - network);
                return new Fragment(
                        frame,
                        linkType,
                        outerNetwork,
                        network,
                        data,
                        -1,
                        data,
                        wireEnd - data,
                        (bits & 0x1fff) * 8,
                        (bits & 0x2000) == 0);
            }
            int typePlace = network + 6;
            in.skip(IPV6_BYTES);
            for (int type = frame[typePlace]; type != FRAGMENT_HEADER; type = frame[typePlace]) {
                typePlace = in.from();
                int units = in.skip(1).u8();
                in.skip(type == AUTHENTICATION ? units * 4L + 6 : units * 8L + 6);
            }
            int headerEnd = in.from();
            int bits = in.skip(2).u16();
            int data = in.skip(4).from();
            return new Fragment(
                    frame,
                    linkType,
                    outerNetwork,
                    network,
                    headerEnd,
                    typePlace,
                    data,
                    wireEnd - data,
                    bits & ~7,
                    (bits & 1) == 0);
        }

        /** Its addresses and identification, and for IPv4 its protocol. */
        String key() {
            return typePlace < 0
                    ? text(network + 12, 8) + text(network + 4, 2) + text(network + 9, 1)
                    : text(network + 8, 32) + text(headerEnd + 4, 4);
        }

        private String text(int from, int count) {
            return new String(frame, from, count, ISO_8859_1);
        }
    }

    /** Returns the datagram, if this was its last missing part. */
    @Nullable
    Whole add(Fragment fragment) {
        long reach = (long) fragment.offset + fragment.length;
        MalformedException.unless(
                fragment.length >= 0
                        && reach + fragment.headerEnd - fragment.network
                                <= LONGEST + (fragment.typePlace < 0 ? 0 : IPV6_BYTES),
                "too long");
        first = first == null && fragment.offset == 0 ? fragment : first;
        end = end < 0 && fragment.isLast ? reach : end;
        pieces.add(
                fragment.offset,
                new Cursor(fragment.frame, fragment.data, fragment.frame.length),
                fragment.length,
                0,
                0);
        if (first == null || end < 0 || pieces.isEmpty()) {
            return null;
        }
        MalformedException.unless(pieces.last().end() <= end, "a fragment lies beyond the last");
        return pieces.length() == end ? join(first) : null;
    }

    long heapBytes() {
        return pieces.heapBytes() + (first == null ? 0 : first.frame.length);
    }

    private Whole join(Fragment head) {
        int wireLength = head.headerEnd + (int) end;
        ByteBuffer frame = ByteBuffer.allocate(wireLength).put(head.frame, 0, head.headerEnd);
        for (boolean whole = true; whole && !pieces.isEmpty(); ) {
            Pieces.Piece piece = pieces.removeFirst();
            frame.put(piece.bytes());
            whole = piece.bytes().length == piece.length();
        }
        if (head.typePlace < 0) {
            frame.putShort(head.network + 2, (short) (wireLength - head.network));
            frame.putShort(head.network + 6, (short) (frame.getShort(head.network + 6) & 0x4000));
        } else {
            frame.putShort(head.network + 4, (short) (wireLength - head.network - IPV6_BYTES));
            frame.put(head.typePlace, head.frame[head.headerEnd]);
        }
        if (head.outerNetwork != head.network) {
            // A length of 0 makes the tunnel's packet reach to the end of the frame, as after segmentation offload.
            frame.putShort(head.outerNetwork + (frame.get(head.outerNetwork) >> 4 == 4 ? 2 : 4), (short) 0);
        }
        return new Whole(Arrays.copyOf(frame.array(), frame.position()), wireLength, head.linkType);
    }
}
