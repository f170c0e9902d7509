package io.tapscope.rts.sink;

import java.io.IOException;

/** Where a {@link Sink} records how far it has come. */
public interface Ledger {
    /** Letters and digits that no other sink has, and that stay the same over a restart. */
    String id();

    /** False in a replay, whose end is that of its input and cuts nothing short. */
    boolean isLive();

    /** All rows before this position are dealt with. After a crash, those of the last second may come again. */
    void acknowledge(long position) throws IOException;

    /** The same, but it is on disk when this returns, with a note for the sink's next start. */
    void commit(long position, String note) throws IOException;

    /** That of the last commit; empty if there was none. */
    String note();

    /** Counts rows that the sink gives up. */
    void lose(long rows, String reason);
}
