package io.tapscope.rts.store;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Small JSON files that carry a format version, and that a crash leaves either old or new. */
public final class JsonFiles {
    private static final int VERSION = 1;
    private static final Gson GSON =
            new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

    private JsonFiles() {}

    public static void write(Path file, Record content) throws IOException {
        JsonObject json = GSON.toJsonTree(content).getAsJsonObject();
        json.addProperty("version", VERSION);
        Path next = file.resolveSibling("." + file.getFileName());
        try {
            Files.writeString(next, GSON.toJson(json) + "\n");
            force(next);
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            force(requireNonNull(file.getParent()));
        } catch (IOException failure) {
            Files.deleteIfExists(next);
            throw new IOException("cannot write " + file + ": " + FileFailures.describe(failure), failure);
        }
    }

    public static <T extends Record> T read(Path file, Class<T> type) throws IOException {
        try {
            JsonObject json = requireNonNull(GSON.fromJson(Files.readString(file), JsonObject.class));
            JsonElement version = requireNonNull(json.get("version"));
            if (version.getAsInt() != VERSION) {
                throw new IOException(file + " has format version " + version + ", which needs a newer Tapscope");
            }
            return GSON.fromJson(json, type);
        } catch (RuntimeException damage) {
            throw new IOException(file + " is damaged; repair it or move it away", damage);
        }
    }

    static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
