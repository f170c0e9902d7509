package io.tapscope.bench;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;

/** Repeats a chore on a thread of its own, until it fails or is closed. */
final class SoakLoop implements AutoCloseable {
    private final CompletableFuture<Void> work;
    private volatile boolean closed;

    SoakLoop(Duration pause, LiveBench.Chore chore) {
        work = LiveBench.inBackground(() -> {
            while (!closed) {
                chore.run();
                LockSupport.parkNanos(pause.toNanos());
            }
        });
    }

    /** Throws if the chore has failed. */
    void check() {
        if (work.isDone()) {
            close();
        }
    }

    @Override
    public void close() {
        closed = true;
        try {
            work.join();
        } catch (CompletionException failed) {
            throw new BenchException(String.valueOf(failed.getCause()));
        }
    }
}
