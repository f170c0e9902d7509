package io.tapscope.rts;

import io.tapscope.codegen.table.Library;
import io.tapscope.registry.routing.Threads;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Keeps the tables of running queries up to date with their files, on a thread of its own. */
final class Reloader implements AutoCloseable {
    private static final long PERIOD_NANOS = 100_000_000;

    private final Thread thread;
    private volatile boolean closed;

    Reloader(Library library, Consumer<String> notices) {
        thread = Thread.ofPlatform().name("tables").daemon().start(() -> {
            while (!closed) {
                LockSupport.parkNanos(PERIOD_NANOS);
                library.refresh(notices);
            }
        });
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        Threads.awaitEnd(thread);
    }
}
