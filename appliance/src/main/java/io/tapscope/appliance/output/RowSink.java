package io.tapscope.appliance.output;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;
import java.io.UncheckedIOException;

/** Writes a query's rows. A failure to write is thrown as an {@link UncheckedIOException}. */
public interface RowSink extends Receiver<TupleBatch> {
    /** Writes out whatever is held back. */
    void flush();

    /** The bytes that it holds back, before any compression. */
    default long heldBytes() {
        return 0;
    }

    @Override
    default void accept(Command command) {
        flush();
    }
}
