package io.tapscope.appliance.control;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;

/** Limits on a request, however it arrives. Past one, they throw an {@link IllegalArgumentException}. */
public final class RequestLimits {
    public static final int MAX_BYTES = 8 << 20;
    /** A value of two bytes takes some hundred once it is parsed. */
    private static final int MAX_VALUES = 100_000;

    private RequestLimits() {}

    public static int requireSize(int bytes) {
        if (bytes < 0 || bytes > MAX_BYTES) {
            throw new IllegalArgumentException("a request is limited to 8 MiB; submit fewer queries at a time");
        }
        return bytes;
    }

    /** Throws an {@link IOException} if the text is not JSON. */
    public static String requireFewValues(String json) throws IOException {
        JsonReader in = new JsonReader(new StringReader(json));
        for (int values = 0; in.peek() != JsonToken.END_DOCUMENT; ) {
            JsonToken token = in.peek();
            switch (token) {
                case BEGIN_ARRAY -> in.beginArray();
                case BEGIN_OBJECT -> in.beginObject();
                case END_ARRAY -> in.endArray();
                case END_OBJECT -> in.endObject();
                default -> in.skipValue();
            }
            if (token != JsonToken.NAME
                    && token != JsonToken.END_ARRAY
                    && token != JsonToken.END_OBJECT
                    && ++values > MAX_VALUES) {
                throw new IllegalArgumentException("a request has at most " + MAX_VALUES + " values of JSON");
            }
        }
        return json;
    }
}
