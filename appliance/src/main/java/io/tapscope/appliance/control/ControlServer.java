package io.tapscope.appliance.control;

import io.tapscope.appliance.report.Failures;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.rts.Server;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Answers on the control socket. Each client has a thread, so one that stops reading holds up only itself. */
public final class ControlServer implements AutoCloseable {
    private static final int MAX_WATCHES = 256;

    /** More than there can be watches, so that those never keep a command out. */
    private static final int MAX_CLIENTS = 2 * MAX_WATCHES;

    private static final long FAREWELL_SECONDS = 2;
    private static final long RETRY_NANOS = 100_000_000;

    private final Commands commands;
    private final Path state;
    private final ServerSocketChannel listener;
    private final Semaphore clients = new Semaphore(MAX_CLIENTS);
    private final Semaphore watches = new Semaphore(MAX_WATCHES);
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    public ControlServer(Server server, Path state) throws IOException {
        commands = new Commands(server);
        this.state = state;
        listener = ControlSocket.listen(state);
        Thread.ofPlatform().name("control").daemon().start(this::acceptClients);
    }

    /** Gives the watches of a server that has finished a moment to read their last rows. */
    @Override
    public void close() throws IOException {
        listener.close();
        ControlSocket.remove(state);
        try {
            if (!clients.tryAcquire(MAX_CLIENTS, FAREWELL_SECONDS, TimeUnit.SECONDS)) {
                threads.forEach(Thread::interrupt);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void acceptClients() {
        while (listener.isOpen()) {
            try {
                Wire wire = new Wire(listener.accept());
                if (clients.tryAcquire()) {
                    Thread.ofPlatform().name("client").daemon().start(() -> serve(wire));
                } else {
                    wire.close();
                }
            } catch (IOException closedOrOutOfDescriptors) {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    private void serve(Wire wire) {
        threads.add(Thread.currentThread());
        try (wire) {
            answer(wire);
        } catch (IOException | InterruptedException gone) {
            // The client has left, so there is nobody to tell.
        } finally {
            threads.remove(Thread.currentThread());
            clients.release();
        }
    }

    private void answer(Wire wire) throws IOException, InterruptedException {
        boolean watching = false;
        try {
            Request request = wire.receiveRequest();
            watching = request instanceof Request.Subscribe && watches.tryAcquire();
            if (request instanceof Request.Subscribe && !watching) {
                throw new IOException("a server has at most " + MAX_WATCHES + " subscribers; end some");
            }
            commands.execute(request, wire);
            wire.done();
        } catch (QueryException | IllegalArgumentException wrong) {
            wire.error(String.valueOf(wrong.getMessage()), true);
        } catch (IOException failure) {
            wire.error(Failures.describe(failure), false);
        } catch (RuntimeException | StackOverflowError failure) {
            wire.error("internal error in the server: " + failure, false);
        } finally {
            watches.release(watching ? 1 : 0);
        }
    }
}
