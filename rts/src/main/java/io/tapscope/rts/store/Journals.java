package io.tapscope.rts.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The journals of one server. That of a dropped query stays until its rows expire. Any thread may call it. */
public final class Journals {
    private final StateDirectory state;
    private final Map<Path, Journal> journals = new HashMap<>();
    private final Set<Path> inUse = new HashSet<>();

    public Journals(StateDirectory state) throws IOException {
        this.state = state;
        for (Path directory : state.journals()) {
            JournalHeader header = JournalHeader.read(directory);
            if (header != null) {
                journals.put(directory, Journal.open(directory, header, Long.MAX_VALUE));
            }
        }
    }

    /** Goes on with the journal of this name if it is of the same query, and otherwise moves that one aside. */
    public synchronized Journal open(JournalHeader header, long quotaBytes) throws IOException {
        Path directory = StateDirectory.journalOf(state.root(), header.query());
        Journal old = journals.get(directory);
        if (old != null && !old.header().hasRowsOf(header)) {
            Path aside = directory.resolveSibling(directory.getFileName() + "." + System.currentTimeMillis());
            Files.move(directory, aside);
            journals.remove(directory);
            journals.put(aside, Journal.open(aside, old.header(), Long.MAX_VALUE));
        }
        Journal journal = Journal.open(directory, header, quotaBytes);
        journals.put(directory, journal);
        inUse.add(directory);
        return journal;
    }

    /** No query writes this journal any more. */
    public synchronized void release(Journal journal) throws IOException {
        inUse.remove(journal.directory());
        journal.close();
    }

    /** One that fails holds up no other. */
    public synchronized void expire() throws IOException {
        IOException last = null;
        for (Journal journal : List.copyOf(journals.values())) {
            try {
                journal.expire(System.currentTimeMillis());
                if (!inUse.contains(journal.directory()) && journal.deleteIfEmpty()) {
                    journals.remove(journal.directory());
                }
            } catch (IOException failure) {
                last = failure;
            }
        }
        if (last != null) {
            throw last;
        }
    }
}
