package io.tapscope.codegen.table;

import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.function.Bytes;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.kernel.PerBatch;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.state.FixedRows;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A hash index on some columns of a table. Rows with a NULL in them are left out, as they equal nothing. */
public final class TableIndex {
    private final FixedRows rows;
    private final Slot[] keys;
    private final Slot line;
    private final String keyNames;

    /** The number of a row plus one, or 0. */
    private final int[] entries;

    private @Nullable String repeat;

    TableIndex(FixedRows rows, Schema schema, List<Integer> columns) {
        Layout layout = new Layout(schema);
        this.rows = rows;
        keys = columns.stream().map(layout::slot).toArray(Slot[]::new);
        line = layout.slot(schema.size() - 1);
        keyNames = columns.stream().map(column -> schema.column(column).name()).collect(joining(", "));
        entries = new int[4 * Integer.highestOneBit(rows.size() + 1)];
        Probe probe = new Probe(() -> this);
        for (int i = 0; i < rows.size(); i++) {
            long row = rows.row(i);
            int place = probe.takeKeyOf(row) ? probe.place() : -1;
            if (place >= 0 && entries[place] == 0) {
                entries[place] = i + 1;
            } else if (place >= 0 && repeat == null) {
                repeat = "lines " + line.lane(0).read(rows.row(entries[place] - 1)) + " and "
                        + line.lane(0).read(row);
            }
        }
    }

    FixedRows rows() {
        return rows;
    }

    boolean isUnique() {
        return repeat == null;
    }

    TableIndex requireUnique() {
        if (repeat != null) {
            throw new IllegalArgumentException(
                    repeat + " have the same " + keyNames + ", which is the key; remove one");
        }
        return this;
    }

    /**
     * One thread's searches. Generated code gives it the values of a key one by one. It keeps one version for a batch.
     */
    public static final class Probe implements PerBatch {
        private final Supplier<TableIndex> versions;
        private final long[] lanes;
        private TableIndex index;
        private int given;
        private long hash;

        Probe(Supplier<TableIndex> versions) {
            this.versions = versions;
            index = versions.get();
            lanes = new long[3 * index.keys.length];
        }

        @Override
        public void startBatch() {
            index = versions.get();
        }

        public Probe key(long value) {
            hash = Bytes.hash(Bytes.SECRET_SEED, hash, value);
            lanes[given++] = value;
            return this;
        }

        public Probe key(double value) {
            return key(Double.doubleToRawLongBits(value + 0.0));
        }

        public Probe key(long text, long length) {
            hash = Bytes.hash(Bytes.SECRET_SEED, hash, text, length);
            lanes[given++] = text;
            lanes[given++] = length;
            return this;
        }

        public Probe key(long family, long high, long low) {
            hash = Bytes.hash(Bytes.SECRET_SEED, hash, family, high, low);
            lanes[given++] = family;
            lanes[given++] = high;
            lanes[given++] = low;
            return this;
        }

        /** Gives the address of the row. */
        public boolean find(Evaluation e) {
            int entry = index.entries[place()];
            return entry != 0 && e.number(index.rows.row(entry - 1));
        }

        private boolean takeKeyOf(long row) {
            for (Slot slot : index.keys) {
                if (slot.isNull(row)) {
                    return false;
                }
            }
            for (Slot slot : index.keys) {
                long first = slot.lane(0).read(row);
                switch (slot.type()) {
                    case IP -> key(first, slot.lane(1).read(row), slot.lane(2).read(row));
                    case STRING -> key(first, slot.lane(1).read(row));
                    default -> key(first);
                }
            }
            return true;
        }

        /** That of the given key, or the free one where it would go. It forgets the key. */
        private int place() {
            int[] entries = index.entries;
            int place = (int) (hash >>> 32) & (entries.length - 1);
            while (entries[place] != 0 && !isKeyOf(index.rows.row(entries[place] - 1))) {
                place = (place + 1) & (entries.length - 1);
            }
            given = 0;
            hash = 0;
            return place;
        }

        private boolean isKeyOf(long row) {
            int at = 0;
            long difference = 0;
            for (Slot slot : index.keys) {
                if (slot.type() == Type.STRING) {
                    difference |= Memory.compare(
                            lanes[at],
                            lanes[at + 1],
                            slot.lane(0).read(row),
                            slot.lane(1).read(row));
                    at += 2;
                } else {
                    for (int lane = 0; lane < slot.lanes().size(); lane++) {
                        difference |= lanes[at++] ^ slot.lane(lane).read(row);
                    }
                }
            }
            return difference == 0;
        }
    }
}
