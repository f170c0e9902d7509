package io.tapscope.codegen.library;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.agrona.ExpandableArrayBuffer;
import org.jspecify.annotations.Nullable;

/** Joins values into one string. Past the longest string it stops growing, and its result is an overflow. */
final class Concatenation implements Accumulator {
    private final Function<RowView, byte[]> separator;
    private final Function<RowView, byte[]> value;
    private final boolean onlyChanges;
    private final ExpandableArrayBuffer text = new ExpandableArrayBuffer(16);
    private int length;
    private int lastStart = -1;

    private Concatenation(Function<RowView, byte[]> separator, Function<RowView, byte[]> value, boolean onlyChanges) {
        this.separator = separator;
        this.value = value;
        this.onlyChanges = onlyChanges;
    }

    static Concatenation separated() {
        return new Concatenation(row -> row.getBytes(0), row -> row.getBytes(1), false);
    }

    static Concatenation ofChanges() {
        return new Concatenation(_ -> new byte[] {':'}, row -> row.getBytes(0), true);
    }

    static Concatenation ofNumbers() {
        return new Concatenation(
                _ -> new byte[] {','}, row -> Long.toString(row.getLong(0)).getBytes(US_ASCII), false);
    }

    @Override
    public void add(RowView arguments) {
        byte[] next = value.apply(arguments);
        boolean repeats = onlyChanges
                && lastStart >= 0
                && Arrays.equals(text.byteArray(), lastStart, length, next, 0, next.length);
        if (!repeats && length <= Evaluation.MAX_STRING_BYTES) {
            append(lastStart < 0 ? new byte[0] : separator.apply(arguments));
            lastStart = length;
            append(next);
        }
    }

    @Override
    public void merge(byte[] saved) {
        lastStart = ByteBuffer.wrap(saved).getInt();
        append(Arrays.copyOfRange(saved, Integer.BYTES, saved.length));
    }

    @Override
    public byte[] save() {
        return ByteBuffer.allocate(Integer.BYTES + length)
                .putInt(lastStart)
                .put(text.byteArray(), 0, length)
                .array();
    }

    @Override
    public @Nullable Object result(List<Object> arguments) {
        return lastStart < 0 ? null : Arrays.copyOf(text.byteArray(), length);
    }

    @Override
    public long bytes() {
        return 100L + text.capacity();
    }

    private void append(byte[] bytes) {
        text.putBytes(length, bytes);
        length += bytes.length;
    }
}
