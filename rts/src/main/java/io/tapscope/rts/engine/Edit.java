package io.tapscope.rts.engine;

import io.tapscope.registry.node.Parameters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change to the running queries, which all capture threads carry out at the same point of the stream. */
final class Edit {
    private static final long UNDATED = -1;

    final List<Deployment> added;
    final List<Deployment> removed;
    final Parameters changed;

    /** The one that holds afterwards. If it is null, the nodes only send up what they hold. */
    final @Nullable Arrangement arrangement;

    private volatile long atNanos = UNDATED;

    Edit(List<Deployment> added, List<Deployment> removed, Parameters changed, @Nullable Arrangement arrangement) {
        this.added = added;
        this.removed = removed;
        this.changed = changed;
        this.arrangement = arrangement;
    }

    /** Only once every thread can see the edit, or one might have gone past its time already. */
    void date(long nanos) {
        atNanos = nanos;
    }

    long awaitDate() {
        while (atNanos == UNDATED) {
            Thread.onSpinWait();
        }
        return atNanos;
    }
}
