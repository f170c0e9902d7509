package io.tapscope.rts.engine;

import io.tapscope.capture.source.InputChangedException;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.TupleBatch;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jctools.queues.atomic.MpscLinkedAtomicQueue;
import org.jspecify.annotations.Nullable;

/** The high-level thread of a server. Other threads hand it work, and wait for the outcome. */
public final class EngineThread {
    private final Queue<Task> tasks = new MpscLinkedAtomicQueue<>();
    private final CompletableFuture<Engine> started = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final Engine engine;
    private volatile CompletableFuture<Boolean> underWay = new CompletableFuture<>();

    @FunctionalInterface
    private interface Task {
        void run(Engine engine);
    }

    @FunctionalInterface
    private interface Request {
        void start(Engine engine, CompletableFuture<Boolean> done) throws IOException;
    }

    /** Returns once it captures for these queries. */
    public EngineThread(Capture capture, List<Deployment> queries, boolean shares) throws IOException {
        Thread.ofPlatform().name("high-level").daemon().start(() -> run(capture, queries, shares));
        engine = await(started);
    }

    /** For the methods that any thread may call. */
    public Engine engine() {
        return engine;
    }

    /** Returns when the edit is in force. The callers take turns. */
    public void edit(List<Deployment> added, List<Deployment> removed, Parameters changed) throws IOException {
        carryOut((running, done) -> running.edit(added, removed, changed, () -> done.complete(true)));
    }

    /** See {@link Engine#peek}. The reader is called on the high-level thread, before this returns. */
    public void peek(Deployment query, Consumer<TupleBatch> reader) throws IOException {
        AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
        carryOut((running, done) -> running.peek(query, reader, cause -> {
            failure.set(cause);
            done.complete(true);
        }));
        RuntimeException cause = failure.get();
        if (cause != null) {
            throw cause;
        }
    }

    public void freeStopped() {
        post(Engine::freeStopped);
    }

    /** Ends the input, so that the open windows report what they have, and then the thread. */
    public void finish() {
        engine.announceFinish();
        engine.wake();
    }

    /** Waits until the thread has ended, and throws what made it end, if that was not {@link #finish}. */
    public void awaitEnd() throws IOException {
        await(ended);
    }

    public boolean hasFailed() {
        return ended.isCompletedExceptionally();
    }

    private void carryOut(Request request) throws IOException {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        underWay = done;
        if (ended.isDone()) {
            done.complete(false);
        }
        post(running -> {
            try {
                request.start(running, done);
            } catch (IOException refused) {
                done.completeExceptionally(refused);
            }
        });
        if (!await(done)) {
            throw new IllegalStateException("the server has stopped");
        }
    }

    private void post(Task task) {
        tasks.add(task);
        engine.wake();
    }

    private void run(Capture capture, List<Deployment> queries, boolean shares) {
        try (Engine running = new Engine(capture, 1, true, shares)) {
            running.start(queries);
            started.complete(running);
            while (!running.isFinishing() || !running.isFinished()) {
                for (Task task = tasks.poll(); task != null; task = tasks.poll()) {
                    task.run(running);
                }
                if (running.isFinishing()) {
                    running.finish();
                }
                running.work();
            }
        } catch (IOException | RuntimeException | Error failure) {
            started.completeExceptionally(failure);
            ended.completeExceptionally(failure);
        }
        ended.complete(false);
        underWay.complete(false);
    }

    private static <T> T await(CompletableFuture<T> outcome) throws IOException {
        try {
            return outcome.join();
        } catch (CompletionException failed) {
            if (failed.getCause() instanceof IOException plain) {
                throw plain;
            }
            if (failed.getCause() instanceof InputChangedException changed) {
                throw new IOException(changed.getMessage(), changed);
            }
            throw new IllegalStateException("the server has failed: " + failed.getCause(), failed.getCause());
        }
    }
}
