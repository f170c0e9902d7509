package io.tapscope.registry.node;

import io.tapscope.registry.tuple.Batch;

/** Takes a stream's batches and commands, in order, from one thread. */
public interface Receiver<B extends Batch> {
    void accept(B batch);

    void accept(Command command);
}
