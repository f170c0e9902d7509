package io.tapscope.appliance.sink;

import io.tapscope.rts.store.SinkProgress;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The drafts of runs, which no restart comes back for. They go when their process is told to end. Each is locked while
 * it is written, so after a crash the next run can tell which are left over.
 */
final class RunDrafts {
    /** A part of the name of each draft of this process. */
    static final String MARK = ".run-" + SinkProgress.newId();

    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> OPEN.forEach(draft -> draft.toFile().delete())));
    }

    private RunDrafts() {}

    /** It gets its name only once it is locked, so no other run finds it free. */
    static FileOutputStream create(Path draft) throws IOException {
        Path unmarked = Files.createFile(
                draft.resolveSibling(draft.getFileName().toString().replace(MARK, "")));
        FileOutputStream file = new FileOutputStream(unmarked.toFile());
        try {
            file.getChannel().tryLock();
        } catch (IOException noLocks) {
            // Then no other run can lock it either.
        }
        try {
            OPEN.add(draft);
            Files.move(unmarked, draft);
            return file;
        } catch (IOException failure) {
            file.close();
            throw failure;
        }
    }

    static void forget(Path draft) {
        OPEN.remove(draft);
    }

    static void removeLeftOvers(Path directory) throws IOException {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(directory, ".*.run-*.tmp")) {
            for (Path draft : drafts) {
                // Closing a second channel would release a lock of this process.
                if (!draft.toString().contains(MARK) && Files.isRegularFile(draft, LinkOption.NOFOLLOW_LINKS)) {
                    removeIfFree(draft);
                }
            }
        }
    }

    private static void removeIfFree(Path draft) {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            if (channel.tryLock() != null) {
                Files.delete(draft);
            }
        } catch (IOException notOurs) {
            // It is another user's, or has just been published.
        }
    }
}
