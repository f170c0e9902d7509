package io.tapscope.codegen.library;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Type;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Counts distinct values exactly, by keeping them. */
final class DistinctValues implements Accumulator {
    private static final int HEAP_BYTES_PER_VALUE = 120;

    private final Type type;
    private final Set<ByteBuffer> values = new HashSet<>();
    private int savedBytes;

    DistinctValues(Type type) {
        this.type = type;
    }

    @Override
    public void add(RowView arguments) {
        add(LibraryAggregates.bytesOf(arguments, type));
    }

    @Override
    public void merge(byte[] saved) {
        for (ByteBuffer in = ByteBuffer.wrap(saved); in.hasRemaining(); ) {
            byte[] value = new byte[in.getInt()];
            in.get(value);
            add(value);
        }
    }

    @Override
    public byte[] save() {
        ByteBuffer out = ByteBuffer.allocate(savedBytes);
        values.forEach(value -> out.putInt(value.remaining()).put(value.duplicate()));
        return out.array();
    }

    @Override
    public Object result(List<Object> arguments) {
        return (long) values.size();
    }

    @Override
    public long bytes() {
        return savedBytes + (1L + values.size()) * HEAP_BYTES_PER_VALUE;
    }

    private void add(byte[] value) {
        savedBytes += values.add(ByteBuffer.wrap(value)) ? Integer.BYTES + value.length : 0;
    }
}
