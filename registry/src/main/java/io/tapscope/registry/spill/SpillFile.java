package io.tapscope.registry.spill;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.BitSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.BufferUtil;
import org.jspecify.annotations.Nullable;

/**
 * The one file of a node, as pages that are taken and given back. It is open only while it has any, and loses its name
 * as it is made, so nobody else can open it and it cannot outlive the process.
 */
public final class SpillFile {
    static final int PAGE_BYTES = 32 << 10;

    private static final int PAGES_PER_LOOK_AT_DISK = 32;
    private static final long MOST_RESERVED_BYTES = 64 << 20;

    private final Allocator allocator;
    private final NodeCounters counters;
    private final BitSet taken = new BitSet();
    private @Nullable Open open;
    private int pages;
    private int firstFree;

    private record Open(FileChannel channel, ByteBuffer buffer) {}

    /** It is closed together with the node's allocator. */
    public SpillFile(NodeContext context) {
        allocator = context.allocator();
        counters = context.counters();
        allocator.onClose(() -> shorten(0));
    }

    /** Takes the lowest free page, so that the end of the file falls free. */
    int take() {
        int page = taken.nextClearBit(firstFree);
        if (page == pages) {
            allocator.spillSpace().charge(PAGE_BYTES);
            if (++pages % PAGES_PER_LOOK_AT_DISK == 0) {
                requireRoomOnDisk();
            }
        }
        taken.set(page);
        firstFree = page + 1;
        return page;
    }

    void giveBack(int page) {
        taken.clear(page);
        firstFree = Math.min(firstFree, page);
        shorten(taken.length());
    }

    /** Within one page. */
    void write(long address, int bytes, long position) {
        try {
            Open file = open == null ? create() : open;
            Memory.copy(address, BufferUtil.address(file.buffer), bytes);
            file.buffer.clear().limit(bytes);
            while (file.buffer.hasRemaining()) {
                file.channel.write(file.buffer, position + file.buffer.position());
            }
            counters.spilledBytes += bytes;
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    /** Within one page. */
    void read(long address, int bytes, long position) {
        try {
            Open file = requireNonNull(open);
            file.buffer.clear().limit(bytes);
            while (file.buffer.hasRemaining()) {
                if (file.channel.read(file.buffer, position + file.buffer.position()) < 0) {
                    throw new EOFException("the spill file was cut short");
                }
            }
            Memory.copy(BufferUtil.address(file.buffer), address, bytes);
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    private Open create() throws IOException {
        String name = "tapscope-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
        // On Unix, DELETE_ON_CLOSE unlinks the file as soon as it is open.
        FileChannel channel = FileChannel.open(
                allocator.spillSpace().directory().resolve(name),
                Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        open = new Open(channel, ByteBuffer.allocateDirect(PAGE_BYTES));
        return open;
    }

    private void shorten(int wantedPages) {
        if (wantedPages == pages) {
            return;
        }
        allocator.spillSpace().refund((long) (pages - wantedPages) * PAGE_BYTES);
        pages = wantedPages;
        Open file = open;
        try {
            if (file != null && pages == 0) {
                open = null;
                BufferUtil.free(file.buffer);
                file.channel.close();
            } else if (file != null) {
                file.channel.truncate((long) pages * PAGE_BYTES);
            }
        } catch (IOException failure) {
            // A file that is done with has nothing to lose.
            if (pages > 0) {
                throw failed(failure);
            }
        }
    }

    /** The last of a disk is left to others, such as the journals. */
    private void requireRoomOnDisk() {
        File directory = allocator.spillSpace().directory().toFile();
        if (directory.getUsableSpace() < Math.min(MOST_RESERVED_BYTES, directory.getTotalSpace() / 16)) {
            throw failed("the disk is nearly full");
        }
    }

    private LimitException failed(IOException failure) {
        // For these, the message is only the file's name.
        return failed(
                failure instanceof NoSuchFileException
                        ? "no such directory"
                        : failure instanceof AccessDeniedException
                                ? "permission denied"
                                : Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    }

    private LimitException failed(String reason) {
        return new LimitException("its state outgrew its memory budget, and cannot spill to "
                + allocator.spillSpace().directory() + ": " + reason
                + "; make room there, name another directory with --spill, or raise --memory");
    }
}
