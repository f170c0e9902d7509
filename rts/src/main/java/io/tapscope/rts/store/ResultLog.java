package io.tapscope.rts.store;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one standing query, numbered, for its subscribers to read at their own pace. The high-level thread adds
 * rows and never waits for a reader. A row can be read only once it is in the journal or, while the journal cannot be
 * written, in a bounded queue in memory.
 */
public final class ResultLog {
    private static final long MAX_UNJOURNALED_BYTES = 16 << 20;

    private final Journal journal;
    private final Consumer<String> notices;
    private final NavigableMap<Long, StoredRows> unjournaled = new TreeMap<>();
    private final List<Subscription> subscriptions = new ArrayList<>();
    private volatile Mark mark = new Mark(-1, 0);
    private long unjournaledBytes;
    private long end;
    private long droppedRows;
    private long reportedRows;
    private boolean ended;
    private @Nullable String failure;
    private volatile @Nullable String journalTrouble;

    /** The rows before this position are all that the query gives up to this time of the stream. */
    public record Mark(long position, long clockNanos) {}

    /** One reader's place. It belongs to one thread at a time. */
    public final class Subscription implements AutoCloseable {
        private final JournalReader reader = new JournalReader(journal.directory());
        private long position;

        /** The reader's last record, which may lie beyond a gap. */
        private @Nullable StoredRows pending;

        /** Rows that were gone before it came are not its loss. */
        private long accountedUpTo;

        private Subscription(long position) {
            this.position = position;
            accountedUpTo = firstAvailable(position);
        }

        /** The position of the next row that it wants. */
        public long position() {
            return position;
        }

        /** Waits until there is a row at its position or after it, and says whether there is. */
        public boolean await(Duration longest) throws InterruptedException {
            long deadline = System.nanoTime() + longest.toNanos();
            synchronized (ResultLog.this) {
                while (position >= end && !ended && deadline - System.nanoTime() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(ResultLog.this, deadline - System.nanoTime());
                }
                return position < end;
            }
        }

        /**
         * After {@link #await}: the record that holds its position or, if that row is gone, a later one, which may be
         * empty.
         */
        public StoredRows read() throws IOException {
            long from;
            long limit;
            synchronized (ResultLog.this) {
                from = firstAvailable(position);
                limit = end;
                StoredRows held = heldAt(from);
                if (from > position || held != null) {
                    return held != null && from == position ? held : gapUpTo(from);
                }
                Long nextHeld = unjournaled.higherKey(from);
                limit = nextHeld == null ? limit : nextHeld;
            }
            StoredRows rows = pending != null && pending.end() > from ? pending : reader.read(from);
            pending = rows;
            return rows == null || rows.first() > from
                    ? gapUpTo(rows == null ? limit : Math.min(limit, rows.first()))
                    : rows;
        }

        public void moveTo(long next) {
            synchronized (ResultLog.this) {
                position = next;
            }
        }

        @Override
        public void close() {
            reader.close();
            synchronized (ResultLog.this) {
                subscriptions.remove(this);
            }
        }

        private StoredRows gapUpTo(long next) {
            synchronized (ResultLog.this) {
                lose(next);
            }
            return new StoredRows(next, 0, Long.MAX_VALUE, new byte[0]);
        }

        private void lose(long upTo) {
            droppedRows += Math.max(0, upTo - Math.max(position, accountedUpTo));
            accountedUpTo = Math.max(accountedUpTo, upTo);
        }
    }

    /** Tells {@code notices} when journaling stops and resumes. */
    public ResultLog(Journal journal, Consumer<String> notices) {
        this.journal = journal;
        this.notices = notices;
        end = journal.end();
    }

    public Journal journal() {
        return journal;
    }

    public synchronized Subscription subscribe(long position) {
        subscriptions.add(new Subscription(position));
        return subscriptions.getLast();
    }

    /** For a sink, which is not among the {@link #subscribers} and counts its own losses. */
    public synchronized Subscription subscribeSink(long position) {
        Subscription subscription = new Subscription(position);
        subscription.accountedUpTo = Long.MAX_VALUE;
        return subscription;
    }

    /** That of the last heartbeat; before the first, its position is -1. */
    public Mark mark() {
        return mark;
    }

    void heartbeat(long clockNanos) {
        mark = new Mark(end(), clockNanos);
    }

    public synchronized int subscribers() {
        return subscriptions.size();
    }

    /** The position of the next row. */
    public synchronized long end() {
        return end;
    }

    /** The first position from this one on that can still be read, or else the end. */
    public synchronized long firstAvailable(long position) {
        Long nextHeld = heldAt(position) != null ? Long.valueOf(position) : unjournaled.higherKey(position);
        return Math.min(
                Math.min(journal.firstStored(position), Math.max(end, position)),
                nextHeld == null ? Long.MAX_VALUE : nextHeld);
    }

    /** The rows that went before a subscriber could read them, also one that has stopped reading. */
    public synchronized long droppedRows() {
        subscriptions.forEach(subscription -> subscription.lose(firstAvailable(subscription.position)));
        return droppedRows;
    }

    /** Those of the {@link #droppedRows} that came since the last call. */
    public synchronized long takeNewDrops() {
        long before = reportedRows;
        reportedRows = droppedRows();
        return reportedRows - before;
    }

    /** Why rows are not being journaled; null if they are. */
    public @Nullable String journalTrouble() {
        return journalTrouble;
    }

    public synchronized boolean hasEnded() {
        return ended;
    }

    /** Why the query stopped, if it did not simply end. */
    public synchronized @Nullable String failure() {
        return failure;
    }

    /** No more rows will come. Only the first call counts. */
    public synchronized void finish(@Nullable String cause) {
        failure = ended ? failure : cause;
        ended = true;
        notifyAll();
    }

    void append(int count, long untilNanos, byte[] tuples) {
        StoredRows rows = new StoredRows(end(), count, untilNanos, tuples);
        String trouble = null;
        try {
            journal.append(rows, System.currentTimeMillis());
        } catch (IOException unwritten) {
            trouble = FileFailures.describe(unwritten);
        }
        if ((trouble == null) != (journalTrouble == null)) {
            notices.accept("the journal of " + journal.header().query()
                    + (trouble == null
                            ? " resumes at position " + rows.first()
                            : " stops at position " + rows.first() + ": " + trouble
                                    + "; its subscribers still get rows"));
        }
        journalTrouble = trouble;
        publish(rows, trouble == null);
    }

    private synchronized void publish(StoredRows rows, boolean journaled) {
        if (!journaled) {
            unjournaled.put(rows.first(), rows);
            unjournaledBytes += SegmentWriter.bytesOf(rows);
            while (unjournaledBytes > MAX_UNJOURNALED_BYTES) {
                unjournaledBytes -=
                        SegmentWriter.bytesOf(unjournaled.pollFirstEntry().getValue());
            }
        }
        end = rows.end();
        notifyAll();
    }

    private @Nullable StoredRows heldAt(long position) {
        Map.Entry<Long, StoredRows> held = unjournaled.floorEntry(position);
        return held != null && position < held.getValue().end() ? held.getValue() : null;
    }
}
