package io.tapscope.appliance.kafka;

import io.tapscope.rts.store.JsonFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Where a server is in a topic. It goes by the topic's id, since one that is created anew has other offsets. */
final class Bookmark {
    private final Path file;
    private Stored saved;

    /** A file may leave out the senders. */
    private record Stored(
            Map<Integer, Long> offsets, @Nullable Map<String, Repeats.Mark> senders) {}

    Bookmark(Path state, Uuid topic) throws IOException {
        file = state.resolve("kafka-" + topic + ".json");
        saved = Files.exists(file) ? JsonFiles.read(file, Stored.class) : new Stored(Map.of(), Map.of());
    }

    /** Empty if the server has never read the topic. */
    Map<Integer, Long> offsets() {
        return saved.offsets;
    }

    Repeats repeats() {
        return new Repeats(Objects.requireNonNullElse(saved.senders, Map.of()));
    }

    void save(Map<Integer, Long> offsets, Repeats repeats) {
        try {
            if (!offsets.equals(saved.offsets)) {
                Stored next = new Stored(offsets, repeats.marks());
                JsonFiles.write(file, next);
                saved = next;
            }
        } catch (IOException fullDisk) {
            // The queries must go on all the same. After a restart, more records are read again.
        }
    }
}
