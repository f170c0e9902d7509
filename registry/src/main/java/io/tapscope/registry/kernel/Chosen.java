package io.tapscope.registry.kernel;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.tuple.Batch;
import org.jspecify.annotations.Nullable;

/** A reusable view of those packets of a batch that a prefilter has let through to a node. */
public final class Chosen implements Batch {
    private @Nullable Batch packets;
    int[] indexes = {};
    long tested;
    private int count;

    /** The node's conditions whose bits are set in {@code passed} hold for all of them. */
    public Chosen of(Batch batch, int[] chosen, int size, long passed) {
        packets = batch;
        indexes = chosen;
        count = size;
        tested = passed;
        return this;
    }

    @Override
    public int size() {
        return count;
    }

    @Override
    public boolean mayBeLate() {
        return packets().mayBeLate();
    }

    Batch packets() {
        return requireNonNull(packets);
    }
}
