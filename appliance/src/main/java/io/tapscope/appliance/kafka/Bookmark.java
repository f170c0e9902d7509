package io.tapscope.appliance.kafka;

import io.tapscope.rts.store.JsonFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/** Where a server is in a topic. It goes by the topic's id, since one that is created anew has other offsets. */
final class Bookmark {
    private final Path file;
    private Map<Integer, Long> saved;

    private record Stored(Map<Integer, Long> offsets) {}

    Bookmark(Path state, Uuid topic) throws IOException {
        file = state.resolve("kafka-" + topic + ".json");
        saved = Files.exists(file) ? JsonFiles.read(file, Stored.class).offsets : Map.of();
    }

    /** Empty if the server has never read the topic. */
    Map<Integer, Long> offsets() {
        return saved;
    }

    void save(Map<Integer, Long> offsets) {
        try {
            if (!offsets.equals(saved)) {
                JsonFiles.write(file, new Stored(offsets));
                saved = offsets;
            }
        } catch (IOException fullDisk) {
            // The queries must go on all the same. After a restart, more records are read again.
        }
    }
}
