package io.tapscope.appliance.fuzz;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.tapscope.registry.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/** Memory between two pages that cannot be read, so that an unchecked read outside an input ends the JVM. */
public final class Fence {
    /** The largest page of any system. */
    private static final int PAGE_BYTES = 1 << 16;

    private static final int ROOM_BYTES = 2 * PAGE_BYTES;

    private final long start =
            Arena.global().allocate(ROOM_BYTES + 2 * PAGE_BYTES, PAGE_BYTES).address() + PAGE_BYTES;

    public Fence() {
        forbid(start - PAGE_BYTES);
        forbid(start + ROOM_BYTES);
    }

    /** The address of a copy that has nothing behind it. */
    public long atEnd(byte[] bytes) {
        return write(bytes, start + ROOM_BYTES - bytes.length);
    }

    /** The address of a copy that has only so many bytes before it. */
    public long atStart(int headroom, byte[] bytes) {
        return write(bytes, start + headroom);
    }

    private static long write(byte[] bytes, long address) {
        Memory.write(bytes, bytes.length, address);
        return address;
    }

    private static void forbid(long page) {
        Linker linker = Linker.nativeLinker();
        int result;
        try {
            result = (int) linker.downcallHandle(
                            linker.defaultLookup().findOrThrow("mprotect"),
                            FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT))
                    .invokeExact(page, (long) PAGE_BYTES, 0);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
        if (result != 0) {
            throw new AssertionError("mprotect failed");
        }
    }
}
