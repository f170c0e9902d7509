package io.tapscope.capture.field;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.Header;
import io.tapscope.capture.decode.IpLayers;
import io.tapscope.capture.decode.Label;
import io.tapscope.capture.decode.Layers;
import io.tapscope.capture.decode.LinkLayers;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.decode.Tunnels;
import io.tapscope.registry.memory.Memory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Loads the fields that come from the capture record or the decoder. Each loop is a method, to be compiled alone. */
final class DerivedLoader implements ColumnLoader {
    private static final int COOKED_OUTGOING = 4;
    private static final int UDP_HEADER_BYTES = 8;
    private static final int TCP = Header.TCP.kind();
    private static final int UDP = Header.UDP.kind();
    private static final long[] VERSIONS = new long[Header.KINDS];

    static {
        Arrays.fill(VERSIONS, -1);
        VERSIONS[Header.IPV4.kind()] = 4;
        VERSIONS[Header.IPV6.kind()] = 6;
    }

    private final Origin.Derived origin;
    private final Depth depth;
    private final Label in = Label.of("in");
    private final Label out = Label.of("out");

    DerivedLoader(Field field) {
        origin = (Origin.Derived) field.origin();
        depth = field.depth();
    }

    @Override
    public void load(PacketBatch batch, long[][] lanes) {
        Layers layers = batch.layers(depth);
        Frames frames = layers.frames();
        int count = frames.count;
        long[] values = lanes[0];
        switch (origin) {
            case TIME -> seconds(batch.timestampNanos, count, values);
            case TIMESTAMP -> System.arraycopy(batch.timestampNanos, 0, values, 0, count);
            case POSITION -> positions(frames, batch.positionBias, values);
            case FEED -> widen(batch.interfaceIndex, count, values);
            case FEED_ROW -> positions(frames, 0, values);
            case FRAME -> {
                positions(frames, 0, values);
                widen(frames.capturedLength, count, lanes[1]);
            }
            case LINK_TYPE -> widen(frames.linkType, count, values);
            case LABEL -> labels(batch, count, values);
            case IS_FRAGMENT -> areFragments(layers.ip(), count, values);
            case INTERFACE -> interfaces(batch, count, lanes);
            case DIRECTION -> directions(batch, layers.link(), count, lanes);
            case TUNNEL -> tunnels(batch.tunnels(), count, lanes);
            case TUNNEL_ID -> System.arraycopy(batch.tunnels().id, 0, values, 0, count);
            case WIRE_LENGTH -> lengths(frames, frames.wireLength, values);
            case CAPTURED_LENGTH -> lengths(frames, frames.capturedLength, values);
            case ETHERTYPE -> widen(layers.link().ethertype, count, values);
            case IP_VERSION -> versions(layers.ip(), count, values);
            case PROTOCOL -> protocols(layers.ip(), count, values);
            case TOTAL_LENGTH -> totalLengths(layers.ip(), count, values);
            case HEADER_LENGTH -> headerLengths(layers.ip(), count, values);
            case FRAGMENT_OFFSET, MORE_FRAGMENTS -> fragments(layers.ip(), count, values);
            case TRANSPORT_KIND -> kinds(layers.ip().transport, count, values);
            case DATA_LENGTH -> dataLengths(frames, layers.ip(), values);
            case TCP_DATA -> payloads(frames, layers.ip(), TCP, lanes);
            case UDP_DATA -> payloads(frames, layers.ip(), UDP, lanes);
        }
    }

    private static void seconds(long[] nanos, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = nanos[i] / 1_000_000_000;
        }
    }

    private static void positions(Frames frames, long bias, long[] values) {
        for (int i = 0; i < frames.count; i++) {
            values[i] = frames.address[i] + bias;
        }
    }

    private static void interfaces(PacketBatch batch, int count, long[][] lanes) {
        for (int i = 0; i < count; i++) {
            label(batch.interfaces.isEmpty() ? null : batch.interfaces.get(batch.interfaceIndex[i]), i, lanes);
        }
    }

    private static void labels(PacketBatch batch, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = batch.interfaces.isEmpty()
                    ? 0
                    : batch.interfaces.get(batch.interfaceIndex[i]).pack();
        }
    }

    private static void areFragments(IpLayers ip, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = ip.isFragment(i) ? 1 : 0;
        }
    }

    private void directions(PacketBatch batch, LinkLayers link, int count, long[][] lanes) {
        for (int i = 0; i < count; i++) {
            int direction = batch.interfaces.isEmpty() ? 0 : batch.direction[i];
            if (direction == 0 && link.cookedType[i] >= 0) {
                direction = link.cookedType[i] == COOKED_OUTGOING ? PacketBatch.OUTBOUND : PacketBatch.INBOUND;
            }
            label(direction == PacketBatch.INBOUND ? in : direction == PacketBatch.OUTBOUND ? out : null, i, lanes);
        }
    }

    private static void tunnels(Tunnels tunnels, int count, long[][] lanes) {
        for (int i = 0; i < count; i++) {
            label(tunnels.name[i], i, lanes);
        }
    }

    private static void label(@Nullable Label label, int i, long[][] lanes) {
        lanes[0][i] = label == null ? 0 : label.address();
        lanes[1][i] = label == null ? -1 : label.length();
    }

    private void lengths(Frames frames, int[] lengths, long[] values) {
        for (int i = 0; i < frames.count; i++) {
            values[i] = Integer.toUnsignedLong(lengths[i]);
        }
        for (int i = 0; depth == Depth.INNER && i < frames.count; i++) {
            values[i] = frames.linkType[i] == LinkType.NONE.code() ? -1 : values[i];
        }
    }

    private static void widen(int[] numbers, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = numbers[i];
        }
    }

    private static void versions(IpLayers ip, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = VERSIONS[Header.kindOf(ip.network[i])];
        }
    }

    private static void kinds(int[] places, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = Header.kindOf(places[i]);
        }
    }

    private static void protocols(IpLayers ip, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = ip.protocol(i);
        }
    }

    private static void totalLengths(IpLayers ip, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = ip.network[i] == 0 ? -1 : ip.totalLength[i];
        }
    }

    private static void headerLengths(IpLayers ip, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = ip.transport[i] == 0 ? -1 : Header.offsetOf(ip.transport[i]) - Header.offsetOf(ip.network[i]);
        }
    }

    private void fragments(IpLayers ip, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = origin == Origin.Derived.FRAGMENT_OFFSET ? ip.fragmentOffset(i) : ip.moreFragments(i);
        }
    }

    private static void dataLengths(Frames frames, IpLayers ip, long[] values) {
        for (int i = 0; i < frames.count; i++) {
            int start = payloadStart(frames.address[i], ip, i);
            values[i] = start < 0 ? -1 : payloadEnd(frames.address[i], ip, i) - start;
        }
    }

    private static void payloads(Frames frames, IpLayers ip, int kind, long[][] lanes) {
        for (int i = 0; i < frames.count; i++) {
            long frame = frames.address[i];
            int start = Header.kindOf(ip.transport[i]) == kind ? payloadStart(frame, ip, i) : -1;
            lanes[0][i] = frame + start;
            lanes[1][i] = start < 0 ? -1 : Math.max(0, Math.min(ip.limit[i], payloadEnd(frame, ip, i)) - start);
        }
    }

    /** The offset of a TCP or UDP payload, or -1 if there is none or the header does not tell. */
    private static int payloadStart(long frame, IpLayers ip, int i) {
        int header = Header.offsetOf(ip.transport[i]);
        int kind = Header.kindOf(ip.transport[i]);
        int length = -1;
        if (kind == UDP) {
            length = UDP_HEADER_BYTES;
        } else if (kind == TCP && header + 13 <= ip.limit[i] && Memory.u8(frame + header + 12) >= 0x50) {
            length = (Memory.u8(frame + header + 12) >>> 4) * 4;
        }
        return length < 0 || header + length > ip.wireEnd(i) ? -1 : header + length;
    }

    /** A UDP datagram may end before its IP packet does. */
    private static int payloadEnd(long frame, IpLayers ip, int i) {
        int header = Header.offsetOf(ip.transport[i]);
        boolean stated = Header.kindOf(ip.transport[i]) == UDP && header + 6 <= ip.limit[i];
        int length = stated ? Memory.u16(frame + header + 4) : 0;
        return length < UDP_HEADER_BYTES ? ip.wireEnd(i) : Math.min(ip.wireEnd(i), header + length);
    }
}
