package io.tapscope.registry.node;

import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.Consumer;

/** Where a node sends its rows and commands. It takes all that it is given. */
public interface Output extends Receiver<TupleBatch> {
    /**
     * Whether the readers are too far behind a live source. A low-level node then discards its rows and counts their
     * packets in {@link NodeCounters#ringDrops}, since only it knows how many a row stands for.
     */
    default boolean isCongested() {
        return false;
    }

    /**
     * Whether heartbeats date rows and changes, as on a server. Otherwise, one that closes no window may be left out.
     */
    default boolean needsEveryHeartbeat() {
        return true;
    }

    /** What has been sent and is waiting for room in a ring. */
    default long backlogBytes() {
        return 0;
    }

    /** For a node inside another, which passes on the commands itself. */
    static Output ofRows(Consumer<TupleBatch> reader) {
        return new Output() {
            @Override
            public void accept(TupleBatch rows) {
                reader.accept(rows);
            }

            @Override
            public void accept(Command command) {}
        };
    }
}
