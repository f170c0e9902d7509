package io.tapscope.rts;

import io.tapscope.capture.source.InputProblem;
import io.tapscope.registry.routing.Threads;
import io.tapscope.rts.engine.EngineThread;
import io.tapscope.rts.store.Journals;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** A server's chores, on a thread of their own: telling of failures and outages, counting losses, expiring rows. */
final class Housekeeper implements AutoCloseable {
    private static final long PERIOD_NANOS = 200_000_000;
    private static final int PERIODS_PER_EXPIRY = 5;

    private final EngineThread engine;
    private final Collection<StandingQuery> queries;
    private final Journals journals;
    private final Consumer<String> notices;
    private final Thread thread;
    private List<InputProblem> toldProblems = List.of();
    private String toldExpiryFailure = "";
    private volatile boolean closed;

    /** The {@code queries} are a view that other threads change. */
    Housekeeper(EngineThread engine, Collection<StandingQuery> queries, Journals journals, Consumer<String> notices) {
        this.engine = engine;
        this.queries = queries;
        this.journals = journals;
        this.notices = notices;
        thread = Thread.ofPlatform().name("housekeeping").daemon().start(this::run);
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        Threads.awaitEnd(thread);
    }

    private void run() {
        for (long period = 0; !closed; period++) {
            LockSupport.parkNanos(PERIOD_NANOS);
            queries.forEach(this::tend);
            List<InputProblem> problems = engine.engine().problems();
            problems.stream()
                    .filter(problem -> !toldProblems.contains(problem))
                    .forEach(problem -> notices.accept(problem.toString()));
            toldProblems = problems;
            if (period % PERIODS_PER_EXPIRY == 0) {
                expire();
            }
        }
    }

    private void tend(StandingQuery query) {
        String failure = query.log.hasEnded() ? null : query.failure();
        if (failure != null) {
            notices.accept("query " + StandingQuery.shown(query.name()) + " stopped: " + failure);
            query.log.finish(failure);
            engine.freeStopped();
        } else if (engine.hasFailed()) {
            query.log.finish("the server has failed");
        }
        long dropped = query.log.takeNewDrops();
        if (dropped > 0) {
            engine.engine().noteSubscriberDrops(StandingQuery.shown(query.name()), dropped);
        }
    }

    private void expire() {
        try {
            journals.expire();
        } catch (IOException | RuntimeException failure) {
            if (!failure.toString().equals(toldExpiryFailure)) {
                notices.accept("cannot remove expired rows: " + failure.getMessage());
            }
            toldExpiryFailure = failure.toString();
        }
    }
}
