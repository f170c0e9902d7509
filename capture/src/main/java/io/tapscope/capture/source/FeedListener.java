package io.tapscope.capture.source;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.feed.FeedSchema;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the lines of one feed from any number of TCP connections. A sender waits while the queries are behind. */
final class FeedListener implements Chunker {
    private static final int MAX_CONNECTIONS = 256;
    private static final int QUEUED_CHUNKS = 64;
    private static final long IDLE_MILLIS = 50;

    private final ServerSocket server;
    private final Supplier<FeedSchema> feed;
    private final BadLines faults = new BadLines(true);
    private final BlockingQueue<Chunk> chunks = new ArrayBlockingQueue<>(QUEUED_CHUNKS);
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private boolean accepting;

    FeedListener(InetSocketAddress address, Supplier<FeedSchema> feed) throws IOException {
        this.feed = feed;
        server = new ServerSocket();
        try {
            server.bind(address, MAX_CONNECTIONS);
        } catch (IOException refused) {
            server.close();
            throw new IOException(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                            + refused.getMessage(),
                    refused);
        }
    }

    @Override
    public @Nullable Chunk next(ChunkBuffer buffer, int wantedBytes) {
        if (!accepting) {
            accepting = true;
            Thread.ofPlatform().name("feed-listener").daemon().start(this::accept);
        }
        try {
            return chunks.poll(IDLE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    @Override
    public boolean hasEnded() {
        return false;
    }

    @Override
    public boolean isWithinRecord() {
        return false;
    }

    @Override
    public List<InputProblem> problems() {
        return faults.problems();
    }

    @Override
    public void close() {
        Stream.<Closeable>concat(Stream.of(server), connections.stream()).forEach(socket -> {
            try {
                socket.close();
            } catch (IOException unclosed) {
                faults.add("the listener", -1, "cannot be closed: " + unclosed.getMessage());
            }
        });
    }

    private void accept() {
        for (int number = 0; !server.isClosed(); number = (number + 1) % Framer.MAX_INPUTS) {
            try {
                Socket socket = server.accept();
                String name =
                        "the connection from " + socket.getInetAddress().getHostAddress() + ":" + socket.getPort();
                if (connections.size() == MAX_CONNECTIONS) {
                    faults.add(name, -1, "refused, since " + MAX_CONNECTIONS + " are open");
                    socket.close();
                } else {
                    Input input = new Input(name, number, null, socket::getInputStream, true, feed);
                    socket.setKeepAlive(true);
                    connections.add(socket);
                    Thread.ofVirtual().start(() -> read(input, socket));
                }
            } catch (IOException failure) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(IDLE_MILLIS));
            }
        }
    }

    private void read(Input input, Socket socket) {
        try (var chunker = new TextChunker(input, feed, input.opener(), faults)) {
            while (!chunker.hasEnded()) {
                Chunk chunk = chunker.next(1);
                boolean sent = chunk == null;
                while (!sent && !server.isClosed()) {
                    sent = chunks.offer(requireNonNull(chunk), IDLE_MILLIS, TimeUnit.MILLISECONDS);
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } finally {
            connections.remove(socket);
        }
    }
}
