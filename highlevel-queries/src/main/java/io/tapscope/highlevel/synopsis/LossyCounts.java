package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Type;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Lossy counting (Manku and Motwani, 2002). After each bucket of 1,000 rows, it forgets the values that can have come
 * at most once for each bucket so far.
 */
final class LossyCounts implements Listing {
    private static final long BUCKET_ROWS = Math.round(1 / Arguments.LEAST_SHARE);
    private static final int ENTRY_BYTES = 80;

    private final Type type;
    private final Map<Item, Entry> entries = new HashMap<>();
    private long rows;

    /** A value that has no entry has come at most so often. */
    private long forgotten;

    private static final class Entry {
        long seen;
        long missed;

        Entry(long missed) {
            this.missed = missed;
        }
    }

    LossyCounts(Type type) {
        this.type = type;
    }

    @Override
    public void add(RowView arguments) {
        entryOf(Item.of(arguments, type)).seen++;
        if (++rows % BUCKET_ROWS == 0) {
            forget();
        }
    }

    @Override
    public void merge(byte[] saved) {
        ByteBuffer other = ByteBuffer.wrap(saved);
        rows += other.getLong();
        long otherForgotten = other.getLong();
        while (other.hasRemaining()) {
            Entry entry = entryOf(Item.read(other, type));
            entry.seen += other.getLong();
            entry.missed += other.getLong() - otherForgotten;
        }
        entries.values().forEach(entry -> entry.missed += otherForgotten);
        forgotten += otherForgotten;
        if (rows / BUCKET_ROWS > forgotten) {
            forget();
        }
    }

    @Override
    public byte[] save() {
        int itemBytes = entries.keySet().stream()
                .mapToInt(item -> item.savedBytes(type))
                .sum();
        ByteBuffer saved = ByteBuffer.allocate(2 * Long.BYTES * (1 + entries.size()) + itemBytes);
        saved.putLong(rows).putLong(forgotten);
        entries.forEach((item, entry) -> {
            item.write(saved, type);
            saved.putLong(entry.seen).putLong(entry.missed);
        });
        return saved.array();
    }

    @Override
    public List<Column> columns() {
        return Counted.columns(type);
    }

    @Override
    public List<List<Object>> result(List<Object> arguments) {
        Stream<Counted> all = entries.entrySet().stream()
                .map(each -> new Counted(
                        each.getKey(), each.getValue().seen + each.getValue().missed, each.getValue().missed));
        return Counted.withShare(all, Arguments.share(arguments), rows);
    }

    @Override
    public long bytes() {
        return (1L + entries.size()) * (ENTRY_BYTES + Item.heapBytes(type));
    }

    private Entry entryOf(Item item) {
        return entries.computeIfAbsent(item, _ -> new Entry(forgotten));
    }

    private void forget() {
        forgotten = rows / BUCKET_ROWS;
        entries.values().removeIf(entry -> entry.seen + entry.missed <= forgotten);
    }
}
