package io.tapscope.capture.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up the network interfaces of the namespace in which it was opened. It needs no privilege. */
public final class Devices implements AutoCloseable {
    public static final int ETHERNET = 1;
    public static final int LOOPBACK = 772;

    private static final int AF_UNIX = 1;
    private static final int SOCK_DGRAM = 2;
    private static final int GET_NAME = 0x8910;
    private static final int GET_FLAGS = 0x8913;
    private static final int GET_HARDWARE_ADDRESS = 0x8927;
    private static final int ETHTOOL = 0x8946;
    private static final int ETHTOOL_DRIVER = 3;
    private static final int ETHTOOL_FLAGS = 37;
    private static final int ETHTOOL_BYTES = 196;
    private static final int REMOVES_TAGS = 0x100;
    private static final int GET_INDEX = 0x8933;
    private static final int UP = 0x1;
    private static final int RUNNING = 0x40;
    private static final int NAME_BYTES = 16;
    private static final int REQUEST_BYTES = 40;

    private final int socket;

    /** An interface that is enabled can still lack a carrier. */
    public record Device(int index, boolean isEnabled, boolean hasCarrier) {}

    public Devices() throws IOException {
        socket = (int) SystemCalls.check(
                Libc.CALLS.socket(AF_UNIX, SOCK_DGRAM | Libc.CLOSE_ON_EXEC, 0), "cannot list the interfaces");
    }

    /** Unlike the JDK's list, this has the interfaces without an address, as the port of a tap is. */
    public static List<String> names() throws IOException {
        return Files.readAllLines(Path.of("/proc/thread-self/net/dev"), ISO_8859_1).stream()
                .skip(2)
                .map(line -> line.substring(0, line.lastIndexOf(':')).strip())
                .toList();
    }

    public @Nullable Device find(String name) {
        byte[] bytes = name.getBytes(ISO_8859_1);
        if (bytes.length >= NAME_BYTES) {
            return null;
        }
        ByteBuffer index = SystemCalls.struct(REQUEST_BYTES).put(bytes);
        ByteBuffer flags = SystemCalls.struct(REQUEST_BYTES).put(bytes);
        if (Libc.CALLS.ioctl(socket, GET_INDEX, index.clear()) < 0
                || Libc.CALLS.ioctl(socket, GET_FLAGS, flags.clear()) < 0) {
            return null;
        }
        return new Device(
                index.getInt(NAME_BYTES),
                (flags.getShort(NAME_BYTES) & UP) != 0,
                (flags.getShort(NAME_BYTES) & RUNNING) != 0);
    }

    /** For the name of an interface that was found. */
    public boolean hasEthernetFrames(String name) {
        ByteBuffer request = SystemCalls.struct(REQUEST_BYTES).put(name.getBytes(ISO_8859_1));
        return Libc.CALLS.ioctl(socket, GET_HARDWARE_ADDRESS, request.clear()) == 0
                && (request.getShort(NAME_BYTES) == ETHERNET || request.getShort(NAME_BYTES) == LOOPBACK);
    }

    /** Whether the card takes VLAN tags out of frames. A veth says so, but passes on what it is sent. */
    public boolean removesTags(String name) {
        return (ethtool(name, ETHTOOL_FLAGS).getInt(4) & REMOVES_TAGS) != 0
                && !new String(ethtool(name, ETHTOOL_DRIVER).array(), 4, 5, ISO_8859_1).equals("veth\0");
    }

    /** The index itself, if the interface is gone. */
    public String nameOf(int index) {
        byte[] request =
                SystemCalls.struct(REQUEST_BYTES).putInt(NAME_BYTES, index).array();
        return Libc.CALLS.ioctl(socket, GET_NAME, ByteBuffer.wrap(request)) < 0
                ? Integer.toString(index)
                : new String(request, 0, NAME_BYTES, ISO_8859_1).replaceFirst("(?s)\0.*", "");
    }

    @Override
    public void close() {
        Libc.CALLS.close(socket);
    }

    /** Zeros, if the driver has no answer. */
    private ByteBuffer ethtool(String name, int command) {
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            long answer = memory.copyOf(
                    SystemCalls.struct(ETHTOOL_BYTES).putInt(command).array());
            ByteBuffer request = SystemCalls.struct(REQUEST_BYTES).put(name.getBytes(ISO_8859_1));
            Libc.CALLS.ioctl(
                    socket, ETHTOOL, request.putLong(NAME_BYTES, answer).clear());
            return SystemCalls.struct(ETHTOOL_BYTES).put(Memory.read(answer, ETHTOOL_BYTES));
        }
    }
}
