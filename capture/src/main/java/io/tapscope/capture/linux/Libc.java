package io.tapscope.capture.linux;

import java.nio.ByteBuffer;
import jnr.ffi.LibraryLoader;
import jnr.ffi.Platform;

/**
 * The C library of a 64-bit Linux. A structure is passed as the remaining bytes of a buffer, and a pointer as a long.
 */
public interface Libc {
    Libc CALLS = LibraryLoader.create(Libc.class)
            .map("clockGetTime", "clock_gettime")
            .map("inotifyInit", "inotify_init1")
            .map("inotifyAddWatch", "inotify_add_watch")
            .load(Platform.getNativePlatform().getStandardCLibraryName());

    int CLOSE_ON_EXEC = 0x80000;

    int socket(int domain, int type, int protocol);

    int bind(int socket, ByteBuffer address, int length);

    int getsockname(int socket, ByteBuffer address, int[] length);

    int setsockopt(int socket, int level, int option, ByteBuffer value, int length);

    int getsockopt(int socket, int level, int option, ByteBuffer value, int[] length);

    int ioctl(int descriptor, long request, ByteBuffer argument);

    long mmap(long address, long length, int protection, int flags, int descriptor, long offset);

    int munmap(long address, long length);

    long read(int descriptor, ByteBuffer into, long length);

    int close(int descriptor);

    int inotifyInit(int flags);

    int inotifyAddWatch(int descriptor, byte[] path, int events);

    int clockGetTime(int clock, long[] time);

    long syscall(long number, long command, ByteBuffer attributes, long length);

    int getuid();

    int getgid();

    String strerror(int errno);
}
