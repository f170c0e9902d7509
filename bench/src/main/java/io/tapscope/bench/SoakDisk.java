package io.tapscope.bench;

import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;

/** A small file system in memory, which can be filled to the last byte. */
final class SoakDisk implements AutoCloseable {
    final Path root;
    private final Path filler;

    SoakDisk(Path root) throws IOException {
        this.root = Files.createDirectory(root);
        filler = root.resolve("filler");
        TestHosts.run("mount -t tmpfs -o size=512m tmpfs " + root);
    }

    void fill() throws IOException {
        byte[] block = new byte[1 << 20];
        try (OutputStream out = Files.newOutputStream(filler)) {
            while (true) {
                out.write(block);
            }
        } catch (IOException full) {
            if (Files.size(filler) == 0) {
                throw full;
            }
        }
    }

    void free() throws IOException {
        Files.delete(filler);
    }

    /** Unlike a walk of the directory, this sees deleted files that are still open or mapped. */
    long usedBytes() throws IOException {
        FileStore store = Files.getFileStore(root);
        return store.getTotalSpace() - store.getUnallocatedSpace();
    }

    @Override
    public void close() throws IOException {
        TestHosts.run("umount " + root);
    }
}
