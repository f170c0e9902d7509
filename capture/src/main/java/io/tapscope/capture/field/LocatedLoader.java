package io.tapscope.capture.field;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.Header;
import io.tapscope.capture.decode.Layers;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.IpAddress;
import java.util.Arrays;
import java.util.List;

/**
 * Loads a field from fixed bytes of a header. Tables indexed by the kind of header stand in for branches, which a mix
 * of IPv4 and IPv6, or of TCP and UDP, would mispredict.
 */
final class LocatedLoader implements ColumnLoader {
    private static final int BEYOND_ANY_FRAME = 1 << 29;

    private final Header.Layer layer;
    private final boolean inner;
    private final int[] ends = new int[Header.KINDS];
    private final long[] masks = new long[Header.KINDS];

    LocatedLoader(Field field, List<Location> locations) {
        layer = locations.getFirst().header().layer();
        inner = field.inner();
        Arrays.fill(ends, BEYOND_ANY_FRAME);
        for (Location location : locations) {
            ends[location.header().kind()] = location.offset() + location.width();
            masks[location.header().kind()] = location.mask();
        }
    }

    @Override
    public void load(PacketBatch batch, long[][] lanes) {
        Layers layers = batch.layers(inner);
        if (lanes.length == 1) {
            numbers(layers.frames(), layers.places(layer), layers.limits(layer), lanes[0]);
        } else {
            addresses(layers.frames(), layers.places(layer), layers.limits(layer), lanes);
        }
    }

    private void numbers(Frames frames, int[] places, int[] limits, long[] values) {
        long[] addresses = frames.address;
        for (int i = 0, count = frames.count; i < count; i++) {
            int kind = Header.kindOf(places[i]);
            int end = Header.offsetOf(places[i]) + ends[kind];
            int missing = (limits[i] - end) >> 31;
            long word = Memory.u64(addresses[i] + (end & ~missing) - Long.BYTES);
            values[i] = (word & masks[kind]) >>> Long.numberOfTrailingZeros(masks[kind]) | missing;
        }
    }

    private void addresses(Frames frames, int[] places, int[] limits, long[][] lanes) {
        long[] addresses = frames.address;
        long[] families = lanes[0];
        long[] highs = lanes[1];
        long[] lows = lanes[2];
        for (int i = 0, count = frames.count; i < count; i++) {
            int kind = Header.kindOf(places[i]);
            int end = Header.offsetOf(places[i]) + ends[kind];
            long present = ~((limits[i] - end) >> 31);
            long at = addresses[i] + (end & present);
            long lowMask = masks[kind] & present;
            long v6 = lowMask >> 63;
            families[i] = (IpAddress.V4 - v6) & present;
            highs[i] = Memory.u64(at - 2 * Long.BYTES) & v6;
            lows[i] = Memory.u64(at - Long.BYTES) & lowMask;
        }
    }
}
