package io.tapscope.rts.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A private directory that goes when it is closed or, after a crash, when the next one is made beside it. */
public final class ScratchDirectory implements AutoCloseable {
    private static final String PREFIX = "tapscope-run-";
    private static final String OWN_PREFIX = PREFIX + SinkProgress.newId() + "-";
    private static final String LOCK = ".lock";

    private final Path root;
    private final FileChannel lock;

    public ScratchDirectory(Path parent) throws IOException {
        root = Files.createTempDirectory(parent, OWN_PREFIX);
        Path unlocked = root.resolve(".new");
        lock = FileChannel.open(unlocked, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        lock.lock();
        Files.move(unlocked, root.resolve(LOCK));
        try (DirectoryStream<Path> others = Files.newDirectoryStream(parent, PREFIX + "*")) {
            others.forEach(this::deleteIfLeft);
        }
    }

    public Path resolve(String name) {
        return root.resolve(name);
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            StateDirectory.deleteTree(root);
        }
    }

    private void deleteIfLeft(Path other) {
        try {
            // Closing a second channel would release the lock of a run in this process.
            if (!other.getFileName().toString().startsWith(OWN_PREFIX)
                    && Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(root))) {
                try (FileChannel its = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
                    if (its.tryLock() != null) {
                        StateDirectory.deleteTree(other);
                    }
                }
            }
        } catch (IOException | UncheckedIOException busy) {
            // Another run is making or removing it.
        }
    }
}
