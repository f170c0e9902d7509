package io.tapscope.codegen.library;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Counts how often a value differs from the one before it. */
final class Changes implements Accumulator {
    private final Type type;
    private byte[] last = {};
    private long runs;

    Changes(Type type) {
        this.type = type;
    }

    @Override
    public void add(RowView arguments) {
        byte[] value = LibraryAggregates.bytesOf(arguments, type);
        runs += runs == 0 || !Arrays.equals(value, last) ? 1 : 0;
        last = value;
    }

    @Override
    public void merge(byte[] saved) {
        runs = ByteBuffer.wrap(saved).getLong();
        last = Arrays.copyOfRange(saved, Long.BYTES, saved.length);
    }

    @Override
    public byte[] save() {
        return ByteBuffer.allocate(Long.BYTES + last.length)
                .putLong(runs)
                .put(last)
                .array();
    }

    @Override
    public Object result(List<Object> arguments) {
        return Math.max(0, runs - 1);
    }

    @Override
    public long bytes() {
        return 64L + last.length;
    }
}
