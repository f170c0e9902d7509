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
    private final Depth depth;
    private final int[] ends = new int[Header.KINDS];
    private final int[] shifts = new int[Header.KINDS];

    /** Of a number, after its shift. It is the same in every header. */
    private final long mask;

    /** All ones for the headers whose addresses are IPv6. */
    private final long[] isV6 = new long[Header.KINDS];

    LocatedLoader(Field field, List<Location> locations) {
        layer = locations.getFirst().header().layer();
        depth = field.depth();
        mask = -1L >>> (Long.SIZE - field.column().bits());
        Arrays.fill(ends, BEYOND_ANY_FRAME);
        for (Location location : locations) {
            int kind = location.header().kind();
            ends[kind] = location.offset() + location.width();
            shifts[kind] = Long.numberOfTrailingZeros(location.mask());
            isV6[kind] = location.width() > Long.BYTES ? -1L : 0;
        }
    }

    @Override
    public void load(PacketBatch batch, long[][] lanes) {
        Layers layers = batch.layers(depth);
        if (lanes.length == 1) {
            loadNumbers(layers.frames(), layers.places(layer), layers.limits(layer), lanes[0]);
        } else {
            loadAddresses(layers.frames(), layers.places(layer), layers.limits(layer), lanes);
        }
    }

    @Override
    public boolean loadSome(PacketBatch batch, long[][] lanes, int[] selection, int count) {
        Layers layers = batch.layers(depth);
        long[] frames = layers.frames().address;
        int[] places = layers.places(layer);
        int[] limits = layers.limits(layer);
        for (int n = 0; n < count; n++) {
            int i = selection[n];
            if (lanes.length == 1) {
                lanes[0][i] = number(frames[i], places[i], limits[i]);
            } else {
                address(frames[i], places[i], limits[i], i, lanes[0], lanes[1], lanes[2]);
            }
        }
        return true;
    }

    private void loadNumbers(Frames frames, int[] places, int[] limits, long[] values) {
        long[] addresses = frames.address;
        for (int i = 0, count = frames.count; i < count; i++) {
            values[i] = number(addresses[i], places[i], limits[i]);
        }
    }

    private void loadAddresses(Frames frames, int[] places, int[] limits, long[][] lanes) {
        long[] addresses = frames.address;
        long[] families = lanes[0];
        long[] highs = lanes[1];
        long[] lows = lanes[2];
        for (int i = 0, count = frames.count; i < count; i++) {
            address(addresses[i], places[i], limits[i], i, families, highs, lows);
        }
    }

    private long number(long frame, int place, int limit) {
        int kind = Header.kindOf(place);
        int end = Header.offsetOf(place) + ends[kind];
        int missing = (limit - end) >> 31;
        return (Memory.u64(frame + (end & ~missing) - Long.BYTES) >>> shifts[kind] & mask) | missing;
    }

    private void address(long frame, int place, int limit, int i, long[] families, long[] highs, long[] lows) {
        int kind = Header.kindOf(place);
        int end = Header.offsetOf(place) + ends[kind];
        long present = ~((limit - end) >> 31);
        long v6 = isV6[kind] & present;
        long at = frame + (end & present);
        long high = Memory.u64(at - 2 * Long.BYTES);
        long low = Memory.u64(at - Long.BYTES);
        families[i] = (IpAddress.V4 - v6) & present;
        highs[i] = high & v6;
        lows[i] = low & (v6 | present >>> 32);
    }
}
