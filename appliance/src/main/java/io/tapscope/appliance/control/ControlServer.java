package io.tapscope.appliance.control;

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

    /** More than there can be watches, so that those never keep a command out. */
    private static final int MAX_CLIENTS = 2 * Commands.MAX_WATCHES;

    private static final long FAREWELL_SECONDS = 2;
    private static final long RETRY_NANOS = 100_000_000;

    private final Commands commands;
    private final Path state;
    private final ServerSocketChannel listener;
    private final Semaphore clients = new Semaphore(MAX_CLIENTS);

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    public ControlServer(Commands commands, Path state) throws IOException {
        this.commands = commands;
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
                    refuse(wire);
                }
            } catch (IOException closedOrOutOfDescriptors) {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    private static void refuse(Wire wire) throws IOException {
        try (wire) {
            wire.error("a server has at most " + MAX_CLIENTS + " clients; end some", false);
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
        try {
            commands.answer(wire.receiveRequest(), wire);
        } catch (IllegalArgumentException malformed) {
            wire.error(String.valueOf(malformed.getMessage()), true);
        }
    }
}
