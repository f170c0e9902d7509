package io.tapscope.registry.kernel;

/** A prepared argument that may change between batches, as a table does when its file is replaced. */
public interface PerBatch {
    void startBatch();
}
