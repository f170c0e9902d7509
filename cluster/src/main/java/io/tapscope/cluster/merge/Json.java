package io.tapscope.cluster.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;

/** The form of notes, and of all state in a checkpoint but rows. */
final class Json {
    private static final Gson GSON =
            new GsonBuilder().enableComplexMapKeySerialization().create();

    private Json() {}

    static byte[] encode(Object value) {
        return GSON.toJson(value).getBytes(UTF_8);
    }

    static <T> T decode(byte[] bytes, Class<T> type) {
        return GSON.fromJson(new String(bytes, UTF_8), type);
    }
}
