package io.tapscope.codegen.library;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.util.Arrays;
import java.util.List;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.apache.datasketches.hll.TgtHllType;

/** A HyperLogLog sketch (Flajolet and others, 2007), with an estimate that does not depend on the order of the rows. */
final class DistinctSketch implements Accumulator {
    /** Two standard deviations are 1.6%. */
    private static final int LOG_REGISTERS = 14;

    private final Type type;
    private final HllUnion sketch = new HllUnion(LOG_REGISTERS);
    private final long[] address = new long[3];

    DistinctSketch(Type type) {
        this.type = type;
    }

    @Override
    public void add(RowView arguments) {
        if (type == Type.STRING) {
            byte[] bytes = arguments.getBytes(0);
            // The library passes over an empty array.
            sketch.update(Arrays.copyOf(bytes, bytes.length + 1));
        } else if (type == Type.IP && arguments.get(0) instanceof IpAddress ip) {
            address[0] = ip.family();
            address[1] = ip.high();
            address[2] = ip.low();
            sketch.update(address);
        } else {
            sketch.update(arguments.getBits(0));
        }
    }

    @Override
    public void merge(byte[] saved) {
        sketch.update(HllSketch.heapify(saved));
    }

    @Override
    public byte[] save() {
        return sketch.getResult(TgtHllType.HLL_8).toCompactByteArray();
    }

    @Override
    public Object result(List<Object> arguments) {
        return Math.round(sketch.getCompositeEstimate());
    }

    @Override
    public long bytes() {
        return sketch.getUpdatableSerializationBytes() + 150L;
    }
}
