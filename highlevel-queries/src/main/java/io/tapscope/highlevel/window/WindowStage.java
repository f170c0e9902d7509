package io.tapscope.highlevel.window;

import io.tapscope.registry.tuple.TupleBatch;
import java.util.List;

/** The rows of one input of an {@link UpdateNode} that are in its window. */
public abstract class WindowStage extends Stage {
    /** A second at which nothing is ever due. */
    static final long NEVER = Long.MAX_VALUE;

    WindowStage() {
        super(List.of());
    }

    abstract void arrive(long row, long second);

    /** These rows are about to arrive. */
    void foresee(TupleBatch batch) {}

    /** The next second at which it steps although no row arrives. */
    long dueSecond() {
        return NEVER;
    }

    void stepWhenDue() {}

    /** Empties the partition that the last row has ended, and says whether there was one. */
    boolean punctuate() {
        return false;
    }
}
