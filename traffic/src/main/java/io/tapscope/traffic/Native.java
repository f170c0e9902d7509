package io.tapscope.traffic;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls the C library of a 64-bit Linux, where every argument and pointer fits a long. */
final class Native {
    private static final Map<String, MethodHandle> FUNCTIONS = new ConcurrentHashMap<>();
    private static final FunctionDescriptor FIVE_WORDS =
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    private Native() {}

    /** Throws if the result is negative. */
    static int call(String function, long... arguments) throws IOException {
        Linker linker = Linker.nativeLinker();
        MethodHandle handle = FUNCTIONS.computeIfAbsent(
                function,
                name -> linker.downcallHandle(
                        linker.defaultLookup().findOrThrow(name), FIVE_WORDS, Linker.Option.captureCallState("errno")));
        long[] words = Arrays.copyOf(arguments, 5);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
            int result = invoke(handle, errno, words);
            if (result < 0) {
                throw new IOException(function + " failed with error " + errno.get(JAVA_INT, 0));
            }
            return result;
        }
    }

    static int call(String function, String text) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            return call(function, arena.allocateFrom(text).address());
        }
    }

    private static int invoke(MethodHandle handle, MemorySegment errno, long[] words) {
        try {
            return (int) handle.invokeExact(errno, words[0], words[1], words[2], words[3], words[4]);
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
