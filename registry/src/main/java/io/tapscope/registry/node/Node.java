package io.tapscope.registry.node;

import io.tapscope.registry.tuple.Batch;

/**
 * One step of a query. It is initialized once, takes batches and commands, passes each command on after the rows that
 * it causes, and is freed once. All of that happens on one thread.
 */
public interface Node<B extends Batch> extends Receiver<B> {
    /** Takes rows of one of several inputs. Their commands come as those of one stream, with the slowest clock. */
    default void accept(int input, B batch) {
        accept(batch);
    }

    /** Whether the node wants no more input, as when a LIMIT is reached. It has then sent its own END. */
    default boolean isSatisfied() {
        return false;
    }

    /**
     * Gives a fresh node of the same factory what this one holds, and goes on unchanged. The twin is then ended, which
     * shows the current value of the open windows.
     *
     * @return false if its state cannot be copied
     */
    default boolean copyTo(Node<B> twin) {
        return false;
    }

    /** For a fresh node that takes over from one which has had so many rows. */
    default void resume(long rowsBefore) {}

    /** Releases what the node holds besides the memory of its allocator, which is freed for it. */
    default void free() {}

    /** Initializes a node: there is no half-made one. */
    @FunctionalInterface
    interface Factory<B extends Batch> {
        Node<B> initialize(NodeContext context);
    }
}
