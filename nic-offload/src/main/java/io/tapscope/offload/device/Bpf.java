package io.tapscope.offload.device;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.capture.linux.Libc;
import io.tapscope.capture.linux.SystemCalls;
import io.tapscope.offload.generate.Hook;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The bpf system call; the offsets are those of {@code union bpf_attr}. What it makes is gone once its descriptor is.
 */
final class Bpf {
    private static final int MAP_CREATE = 0;
    private static final int MAP_UPDATE = 2;
    private static final int PROGRAM_LOAD = 5;
    private static final int LINK_CREATE = 28;
    private static final int LINK_UPDATE = 29;
    private static final int ARRAY = 2;
    private static final int ARRAY_OF_MAPS = 12;
    private static final int MAPPABLE = 1 << 10;
    private static final int SOCKET_FILTER = 1;
    private static final int XDP = 6;
    private static final int ATTACH_XDP = 37;
    private static final int TAKES_JUMBO_FRAMES = 1 << 5;
    private static final int ATTRIBUTE_BYTES = 72;
    private static final int LOG_BYTES = 16 << 20;
    private static final int EPERM = 1;
    private static final byte[] NAME = "tapscope".getBytes(ISO_8859_1);

    private Bpf() {}

    /** An array of one value, which can be mapped into memory. */
    static int createMap(int bytes) throws IOException {
        return create(attributes()
                .putInt(ARRAY)
                .putInt(Integer.BYTES)
                .putInt(bytes)
                .putInt(1)
                .putInt(MAPPABLE));
    }

    /** An array of one map like {@code inner}. */
    static int createMapOfMaps(int inner) throws IOException {
        return create(attributes()
                .putInt(ARRAY_OF_MAPS)
                .putInt(Integer.BYTES)
                .putInt(Integer.BYTES)
                .putInt(1)
                .putInt(0)
                .putInt(inner));
    }

    /** The kernel returns from this only when no program can still be using the old value. */
    static void putMap(int outer, int inner) throws IOException {
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            long keyAndValue = memory.copyOf(
                    SystemCalls.struct(Long.BYTES).putInt(0).putInt(inner).array());
            call(
                    MAP_UPDATE,
                    attributes().putLong(outer).putLong(keyAndValue).putLong(keyAndValue + Integer.BYTES),
                    "cannot update a map");
        }
    }

    /** If the verifier refuses the program, the exception has its last words. */
    static int load(Hook hook, long[] instructions) throws IOException {
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            ByteBuffer code = ByteBuffer.allocate(instructions.length * Long.BYTES);
            code.order(ByteOrder.nativeOrder());
            code.asLongBuffer().put(instructions);
            ByteBuffer request = attributes()
                    .putInt(hook == Hook.XDP ? XDP : SOCKET_FILTER)
                    .putInt(instructions.length)
                    .putLong(memory.copyOf(code.array()))
                    .putLong(memory.copyOf(new byte[1]))
                    .putInt(44, hook == Hook.XDP ? TAKES_JUMBO_FRAMES : 0)
                    .put(48, NAME)
                    .putInt(68, hook == Hook.XDP ? ATTACH_XDP : 0);
            try {
                return call(PROGRAM_LOAD, request, "the kernel refused the program");
            } catch (IOException refused) {
                // Keeping a log makes the verifier slow, so only a second try has one.
                long log = memory.copyOf(new byte[LOG_BYTES]);
                try {
                    return call(
                            PROGRAM_LOAD,
                            request.putInt(24, 1).putInt(28, LOG_BYTES).putLong(32, log),
                            "");
                } catch (IOException again) {
                    String verdict = new String(Memory.read(log, LOG_BYTES), ISO_8859_1)
                            .trim()
                            .lines()
                            .filter(line -> !line.startsWith("processed "))
                            .reduce("", (_, last) -> "; its verifier says: " + last);
                    throw new IOException(refused.getMessage() + verdict, again);
                }
            }
        }
    }

    static int attachXdp(int program, int index, String name) throws IOException {
        return call(
                LINK_CREATE,
                attributes().putInt(program).putInt(index).putInt(ATTACH_XDP),
                "cannot attach to XDP on " + name + ", which takes one program at a time");
    }

    static void replaceXdp(int link, int program, String name) throws IOException {
        call(LINK_UPDATE, attributes().putInt(link).putInt(program), "cannot replace the XDP program of " + name);
    }

    static ByteBuffer attributes() {
        return SystemCalls.struct(ATTRIBUTE_BYTES);
    }

    static int call(int command, ByteBuffer attributes, String failure) throws IOException {
        long number = switch (System.getProperty("os.arch")) {
            case "amd64" -> 321;
            case "aarch64", "riscv64" -> 280;
            default -> throw new IOException("the kernel runs queries only on x86-64, Arm and RISC-V");
        };
        long result = Libc.CALLS.syscall(number, command, attributes.clear(), attributes.capacity());
        if (result < 0 && SystemCalls.errno() == EPERM) {
            throw new IOException(
                    failure + " without the capabilities CAP_BPF and CAP_PERFMON, and for XDP CAP_NET_ADMIN");
        }
        return (int) SystemCalls.check(result, failure);
    }

    private static int create(ByteBuffer attributes) throws IOException {
        return call(MAP_CREATE, attributes.put(28, NAME), "cannot create an eBPF map");
    }
}
