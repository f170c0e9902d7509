package io.tapscope.appliance.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The Unix socket in a state directory. Only the directory's owner can reach it. */
public final class ControlSocket {
    private static final String NAME = "control";

    /** What fits in a socket address on every system. */
    private static final int LONGEST_PATH_BYTES = 100;

    private ControlSocket() {}

    @FunctionalInterface
    private interface AddressUser<T> {
        T use(UnixDomainSocketAddress address) throws IOException;
    }

    /** Sends one request to the server of a state directory, and passes on its answer. */
    public static void call(Path state, Request request, Reply reply) throws IOException {
        SocketChannel channel;
        try {
            channel = withAddress(state, SocketChannel::open);
        } catch (IOException unreachable) {
            boolean forbidden = Files.isDirectory(state) && !Files.isExecutable(state);
            throw new IOException(
                    forbidden
                            ? state + " belongs to another user, and only that user can control its server"
                            : "no server is running on " + state
                                    + "; start one with 'tapscope serve', or name its directory with --state",
                    unreachable);
        }
        try (Wire wire = new Wire(channel)) {
            try {
                wire.send(request);
            } catch (IOException closed) {
                // A server that is full closes at once, but has said why.
            }
            wire.receiveAnswer(reply);
        }
    }

    /** For the holder of the directory's lock, so a socket that is there was left by a crash. */
    static ServerSocketChannel listen(Path state) throws IOException {
        remove(state);
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            withAddress(state, listener::bind);
            Files.setPosixFilePermissions(state.resolve(NAME), PosixFilePermissions.fromString("rw-------"));
        } catch (IOException failure) {
            listener.close();
            throw new IOException("cannot listen on " + state.resolve(NAME) + ": " + failure.getMessage(), failure);
        }
        return listener;
    }

    static void remove(Path state) throws IOException {
        Files.deleteIfExists(state.resolve(NAME));
    }

    /** A directory with a long name is reached through a link with a short one. */
    private static <T> T withAddress(Path state, AddressUser<T> user) throws IOException {
        if (state.resolve(NAME).toString().getBytes(UTF_8).length <= LONGEST_PATH_BYTES) {
            return user.use(UnixDomainSocketAddress.of(state.resolve(NAME)));
        }
        Path scratch = Files.createTempDirectory("tapscope");
        Path link = scratch.resolve("s");
        try {
            return user.use(UnixDomainSocketAddress.of(
                    Files.createSymbolicLink(link, state.toAbsolutePath()).resolve(NAME)));
        } finally {
            Files.deleteIfExists(link);
            Files.delete(scratch);
        }
    }
}
