package io.tapscope.registry.memory;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryTest {
    /** The JVM reports the fault a little later, at the latest when the thread next calls into it. */
    @Test
    void aCopyOutOfAFileThatHasShrunkIsAnErrorAndNoCrash(@TempDir Path directory) throws IOException {
        int half = 1 << 16;
        try (var file = new RandomAccessFile(directory.resolve("mapped").toFile(), "rw");
                Arena arena = Arena.ofConfined()) {
            file.setLength(2 * half);
            long text = file.getChannel()
                            .map(FileChannel.MapMode.READ_ONLY, 0, 2 * half, arena)
                            .address()
                    + half
                    - 500;
            long copy = arena.allocate(1000).address();
            file.setLength(half);
            for (Runnable reading :
                    List.<Runnable>of(() -> Memory.copyText(text, copy, 1000), () -> Memory.read(text, 1000))) {
                assertThatThrownBy(() -> {
                            reading.run();
                            Thread.sleep(50);
                        })
                        .isInstanceOf(InternalError.class);
            }
        }
    }
}
