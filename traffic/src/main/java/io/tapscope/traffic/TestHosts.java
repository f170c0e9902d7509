package io.tapscope.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * Two network namespaces that nothing else can reach: a monitor and its peer. It needs root. The thread that makes it
 * is on the monitor until it closes it, and so are the threads and processes that it starts meanwhile.
 */
public final class TestHosts implements AutoCloseable {
    private static final int NEW_NETWORK = 0x4000_0000;

    private final int home;
    private final int peer;
    private final int monitor;

    /** Something to do on the peer. */
    @FunctionalInterface
    public interface Action<T> {
        T run() throws IOException;
    }

    public TestHosts() throws IOException {
        home = currentNamespace();
        peer = newNamespace();
        monitor = newNamespace();
    }

    /** Joins the hosts by a veth pair that has this name at both ends. */
    public void connect(String name) throws IOException {
        run("ip link add " + name + " up type veth peer name " + name + " netns /proc/"
                + ProcessHandle.current().pid() + "/fd/" + peer);
        onPeer(() -> run("ip link set " + name + " up"));
        // The kernel takes a moment to see the carrier.
        while (!run("ip link show " + name).contains("state UP")
                || !onPeer(() -> run("ip link show " + name)).contains("state UP")) {
            LockSupport.parkNanos(10_000_000);
        }
    }

    /** Sends from the peer's end of a pair. */
    public Sender sender(String name) throws IOException {
        return onPeer(() -> new Sender(name));
    }

    public <T> T onPeer(Action<T> action) throws IOException {
        Native.call("setns", peer, NEW_NETWORK);
        try {
            return action.run();
        } finally {
            Native.call("setns", monitor, NEW_NETWORK);
        }
    }

    /** Runs a command, whose words have no spaces in them, and returns its output. */
    public static String run(String command) throws IOException {
        Process process = new ProcessBuilder(command.split(" ", -1))
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(command + ": " + output);
        }
        return output;
    }

    @Override
    public void close() throws IOException {
        Native.call("setns", home, NEW_NETWORK);
        for (int namespace : new int[] {home, peer, monitor}) {
            Native.call("close", namespace);
        }
    }

    /** Without IPv6, a host sends nothing by itself. */
    private static int newNamespace() throws IOException {
        Native.call("unshare", NEW_NETWORK);
        Path ipv6 = Path.of("/proc/sys/net/ipv6/conf/default/disable_ipv6");
        if (Files.exists(ipv6)) {
            Files.writeString(ipv6, "1");
        }
        run("ip link set lo up");
        return currentNamespace();
    }

    private static int currentNamespace() throws IOException {
        return Native.call("open", "/proc/thread-self/ns/net");
    }
}
