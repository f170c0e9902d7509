package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.plugin.Accumulator;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A synopsis with a large array, which it puts off while its group has few rows. Until then it keeps those. */
abstract class DenseSynopsis implements Accumulator {
    private static final int MOST_WAITING_ROWS = 256;
    private static final int EMPTY_BYTES = 120;
    private static final byte SPARSE = 0;
    private static final byte DENSE = 1;

    /** A value and a weight for each row. */
    private long[] waiting = new long[4];

    private int waitingWords;
    private boolean isDense;

    /** Comes once, before the other abstract methods. */
    abstract void allocate();

    abstract void record(long value, long weight);

    abstract void mergeDense(byte[] saved);

    abstract byte[] saveDense();

    abstract long denseBytes();

    final void put(long value, long weight) {
        if (isDense || waitingWords == 2 * MOST_WAITING_ROWS) {
            densify();
            record(value, weight);
            return;
        }
        if (waitingWords == waiting.length) {
            waiting = Arrays.copyOf(waiting, 2 * waitingWords);
        }
        waiting[waitingWords++] = value;
        waiting[waitingWords++] = weight;
    }

    /** A result needs this first. */
    final void densify() {
        if (!isDense) {
            isDense = true;
            allocate();
            for (int i = 0; i < waitingWords; i += 2) {
                record(waiting[i], waiting[i + 1]);
            }
            waiting = new long[0];
        }
    }

    @Override
    public final void merge(byte[] saved) {
        if (saved[0] == DENSE) {
            densify();
            mergeDense(Arrays.copyOfRange(saved, 1, saved.length));
            return;
        }
        for (ByteBuffer rows = ByteBuffer.wrap(saved).position(1); rows.hasRemaining(); ) {
            put(rows.getLong(), rows.getLong());
        }
    }

    @Override
    public final byte[] save() {
        if (isDense) {
            byte[] dense = saveDense();
            return ByteBuffer.allocate(1 + dense.length).put(DENSE).put(dense).array();
        }
        ByteBuffer saved = ByteBuffer.allocate(1 + Long.BYTES * waitingWords).put(SPARSE);
        for (int i = 0; i < waitingWords; i++) {
            saved.putLong(waiting[i]);
        }
        return saved.array();
    }

    @Override
    public final long bytes() {
        return EMPTY_BYTES + (isDense ? denseBytes() : (long) Long.BYTES * waiting.length);
    }
}
