package io.tapscope.rts.sink;

import io.tapscope.rts.store.Journal;
import io.tapscope.rts.store.SinkProgress;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A ledger that is kept in a journal's directory. The sink's thread writes it, and any may read. */
final class JournalLedger implements Ledger {
    private static final long SAVE_EVERY_NANOS = 1_000_000_000;

    private final Journal journal;
    private final Consumer<String> losses;
    private volatile SinkProgress progress;
    private volatile boolean abandoned;
    private @Nullable SinkProgress saved;
    private long savedNanos = System.nanoTime() - SAVE_EVERY_NANOS;

    /** Tells {@code losses} the reason for each. */
    JournalLedger(String sink, Journal journal, Consumer<String> losses) throws IOException {
        this.journal = journal;
        this.losses = losses;
        progress = SinkProgress.atStart(sink, journal);
    }

    SinkProgress progress() {
        return progress;
    }

    @Override
    public String id() {
        return progress.id();
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public String note() {
        return progress.note();
    }

    @Override
    public void acknowledge(long position) throws IOException {
        requireWanted();
        progress = progress.at(position, note(), progress.lost());
    }

    @Override
    public void commit(long position, String note) throws IOException {
        requireWanted();
        SinkProgress next = progress.at(position, note, progress.lost());
        next.save(journal);
        progress = next;
        saved = next;
    }

    @Override
    public void lose(long rows, String reason) {
        if (!abandoned) {
            progress = progress.at(progress.position(), note(), progress.lost() + rows);
            losses.accept(reason);
        }
    }

    /** An interrupted read of the journal looks like a gap, so nothing that follows may count. */
    void abandon() {
        abandoned = true;
    }

    boolean isAbandoned() {
        return abandoned;
    }

    void saveIfDue() {
        if (System.nanoTime() - savedNanos >= SAVE_EVERY_NANOS) {
            save();
        }
    }

    void save() {
        try {
            if (!progress.equals(saved)) {
                savedNanos = System.nanoTime();
                progress.save(journal);
                saved = progress;
            }
        } catch (IOException fullDisk) {
            // Alerts must go out all the same. After a crash, more of them are repeated.
        }
    }

    private void requireWanted() throws IOException {
        if (abandoned) {
            throw new IOException("it was stopped");
        }
    }
}
