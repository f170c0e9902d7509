package io.tapscope.rts.sink;

import io.tapscope.registry.routing.Threads;
import io.tapscope.rts.store.FileFailures;
import io.tapscope.rts.store.ResultLog;
import io.tapscope.rts.store.RowDecoder;
import io.tapscope.rts.store.StoredRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Feeds one sink from a query's log, on a thread of its own, and tries again for as long as the sink fails. */
public final class JournalDelivery {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final Duration LONGEST_FAREWELL = Duration.ofSeconds(10);

    private final String text;
    private final Sink sink;
    private final ResultLog log;
    private final Consumer<String> notices;
    private final JournalLedger ledger;
    private final Thread thread;
    private final CountDownLatch ending = new CountDownLatch(1);
    private volatile long position;
    private volatile @Nullable String failure;
    private volatile @Nullable String loss;
    private @Nullable String toldLoss;
    private long failedAt;
    private Duration pause = FIRST_PAUSE;

    /** It is made before the log gets its first row. */
    public JournalDelivery(String text, Sink sink, ResultLog log, Consumer<String> notices) throws IOException {
        this.text = text;
        this.sink = sink;
        this.log = log;
        this.notices = notice -> notices.accept(
                "the sink '" + text + "' of " + log.journal().header().query() + " " + notice);
        ledger = new JournalLedger(text, log.journal(), this::noteLoss);
        position = ledger.progress().position();
        thread = Thread.ofPlatform().name("sink").daemon().unstarted(this::run);
    }

    public void start() {
        ledger.save();
        thread.start();
    }

    public SinkStatus status() {
        String cause = failure;
        long at = cause == null ? position : ledger.progress().position();
        return new SinkStatus(text, at, log.end() - at, ledger.progress().lost(), cause == null ? loss : cause);
    }

    /** For logs that have ended. A sink that fails gets one more try, and one that is slow a few seconds. */
    public static void endAll(List<JournalDelivery> deliveries) {
        long deadline = System.nanoTime() + LONGEST_FAREWELL.toNanos();
        deliveries.forEach(delivery -> delivery.ending.countDown());
        deliveries.forEach(delivery -> delivery.end(deadline));
    }

    private void end(long deadline) {
        try {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        } catch (InterruptedException hurry) {
            Thread.currentThread().interrupt();
        }
        ledger.abandon();
        thread.interrupt();
        Threads.awaitEnd(thread);
        ledger.save();
        position = ledger.progress().position();
        if (position < log.end()) {
            notices.accept("ends " + (log.end() - position) + " rows behind, at position " + position);
        }
    }

    private void run() {
        try {
            for (boolean isLastTry = false; !attempt() && !isLastTry; ) {
                isLastTry = ending.await(pause.toMillis(), TimeUnit.MILLISECONDS);
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            }
        } catch (InterruptedException abandoned) {
            // Its rows stay in the journal.
        }
    }

    /** Says whether the sink has had the last row. */
    private boolean attempt() throws InterruptedException {
        try (ResultLog.Subscription rows = log.subscribeSink(ledger.progress().position());
                RowDecoder decoder = new RowDecoder(log.journal().header().schema())) {
            position = rows.position();
            sink.open(ledger);
            pump(rows, decoder);
            sink.cut();
            sink.finish();
            failure = null;
            return true;
        } catch (IOException | RuntimeException cause) {
            noteFailure(cause instanceof UncheckedIOException wrapped ? wrapped.getCause() : cause);
            return ledger.isAbandoned();
        } finally {
            sink.close();
        }
    }

    private void pump(ResultLog.Subscription rows, RowDecoder decoder) throws IOException, InterruptedException {
        Deque<Long> cuts = new ArrayDeque<>(ledger.progress().cuts());
        ResultLog.Mark awaited = log.mark();
        for (boolean hadEnded = false; !hadEnded || position < log.end(); hadEnded = log.hasEnded()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            while (!cuts.isEmpty() && cuts.getFirst() <= position) {
                cuts.removeFirst();
                sink.cut();
            }
            boolean hasRows = rows.await(POLL);
            awaited = awaited.position() < position || !hasRows ? log.mark() : awaited;
            // Past a mark, the sink may hold part of a window.
            if (awaited.position() == position) {
                sink.advance(awaited.clockNanos());
            }
            if (hasRows) {
                deliver(rows.read(), decoder);
                rows.moveTo(position);
            }
            noteRecovery();
            ledger.saveIfDue();
        }
    }

    private void deliver(StoredRows record, RowDecoder decoder) throws IOException, InterruptedException {
        if (record.first() > position) {
            sink.cut();
            ledger.lose(record.first() - position, "they left the journal first; raise its --quota or --retention");
            ledger.acknowledge(record.first());
            position = record.first();
        } else {
            loss = null;
            sink.write(decoder.decode(record, position), position, record.untilNanos());
            position = record.end();
        }
    }

    private void noteFailure(@Nullable Exception cause) {
        String reason = cause instanceof IOException plain ? FileFailures.describe(plain) : "internal error: " + cause;
        if (failure == null && !ledger.isAbandoned()) {
            notices.accept("fails, and will catch up from the journal: " + reason);
        }
        failedAt = position;
        failure = ledger.isAbandoned() ? failure : reason;
    }

    /** It has recovered once it is past the rows at which it failed, or has nothing left to do. */
    private void noteRecovery() {
        if (failure != null && (position > failedAt || ledger.progress().position() == log.end())) {
            failure = null;
            pause = FIRST_PAUSE;
            notices.accept("works again");
        }
    }

    private void noteLoss(String reason) {
        if (!reason.equals(toldLoss)) {
            notices.accept("loses rows: " + reason);
        }
        toldLoss = reason;
        loss = reason;
    }
}
