package io.tapscope.registry.plugin;

import io.tapscope.registry.tuple.RowView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of one aggregate for one group. It is used by one thread at a time. */
public interface Accumulator {
    void add(RowView arguments);

    /** Adds what another has {@link #save saved}. An aggregate that needs order gets this only while it is empty. */
    void merge(byte[] saved);

    byte[] save();

    /** A Long, Double, Boolean, String, byte[] or IpAddress, as the result type asks; null for NULL. */
    @Nullable
    Object result(List<Object> arguments);

    /** About how much of the heap it takes, for the query's budget. */
    default long bytes() {
        return 64;
    }

    /** For a running aggregate: the group has reported a window, and lives on. */
    default void nextWindow() {}
}
