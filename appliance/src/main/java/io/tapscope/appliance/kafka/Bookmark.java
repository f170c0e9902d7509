package io.tapscope.appliance.kafka;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/** Where a server is in a topic. It goes by the topic's id, since one that is created anew has other offsets. */
final class Bookmark {
    private static final Gson GSON = new Gson();

    private final Path file;
    private Map<Integer, Long> saved;

    Bookmark(Path state, Uuid topic) throws IOException {
        file = state.resolve("kafka-" + topic + ".json");
        try {
            saved = Files.exists(file)
                    ? Map.copyOf(GSON.fromJson(Files.readString(file), new TypeToken<Map<Integer, Long>>() {}))
                    : Map.of();
        } catch (RuntimeException damage) {
            throw new IOException(file + " is damaged; repair it or move it away", damage);
        }
    }

    /** Empty if the server has never read the topic. */
    Map<Integer, Long> offsets() {
        return saved;
    }

    void save(Map<Integer, Long> offsets) {
        try {
            if (!offsets.equals(saved)) {
                Path next = file.resolveSibling("." + file.getFileName());
                Files.writeString(next, GSON.toJson(offsets), CREATE, TRUNCATE_EXISTING, DSYNC);
                Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
                saved = offsets;
            }
        } catch (IOException fullDisk) {
            // The queries must go on all the same. After a restart, more records are read again.
        }
    }
}
