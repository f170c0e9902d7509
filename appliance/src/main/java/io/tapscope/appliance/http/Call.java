package io.tapscope.appliance.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import com.sun.net.httpserver.HttpExchange;
import io.tapscope.appliance.control.RequestLimits;
import io.tapscope.codegen.parse.Suggestions;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of one HTTP request that a {@link Route} makes a command of. */
final class Call {
    private static final Gson GSON =
            new GsonBuilder().setStrictness(Strictness.STRICT).create();

    private final HttpExchange exchange;
    private final @Nullable String name;
    private final Map<String, String> options = new HashMap<>();

    /** The {@code name} is that of the query in its path. */
    Call(HttpExchange exchange, @Nullable String name, Set<String> known) {
        this.exchange = exchange;
        this.name = name;
        String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        Stream.of(query.split("&"))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> options.put(pair[0], pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8)));
        requireKnown(options.keySet(), known, "option");
    }

    String name() {
        return requireNonNull(name);
    }

    @Nullable
    String option(String key) {
        return options.get(key);
    }

    @Nullable
    String header(String key) {
        return exchange.getRequestHeaders().getFirst(key);
    }

    JsonObject body() throws IOException {
        byte[] bytes = exchange.getRequestBody().readNBytes(RequestLimits.MAX_BYTES + 1);
        try {
            RequestLimits.requireSize(bytes.length);
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return objectOf(
                    GSON.fromJson(text.isBlank() ? text : RequestLimits.requireFewValues(text), JsonElement.class),
                    "the body");
        } catch (IllegalArgumentException tooLarge) {
            throw new Refusal(HTTP_ENTITY_TOO_LARGE, String.valueOf(tooLarge.getMessage()));
        } catch (JsonParseException | IOException malformed) {
            throw new Refusal(HTTP_BAD_REQUEST, "the body is not valid JSON in UTF-8");
        }
    }

    static JsonObject objectOf(@Nullable JsonElement json, String what) {
        if (json instanceof JsonObject object) {
            return object;
        }
        throw new Refusal(HTTP_BAD_REQUEST, what + " must be a JSON object");
    }

    /** An array of strings; empty if it is missing. */
    static List<String> listOf(@Nullable JsonElement json, String what) {
        if (json == null) {
            return List.of();
        }
        if (json instanceof JsonArray array && array.asList().stream().allMatch(JsonElement::isJsonPrimitive)) {
            return array.asList().stream().map(JsonElement::getAsString).toList();
        }
        throw new Refusal(HTTP_BAD_REQUEST, what + " must be an array of strings");
    }

    /** Each member as the text that it would have on the command line. */
    static Map<String, String> textsOf(JsonObject json) {
        Map<String, String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        json.asMap().forEach((key, value) -> {
            if (!value.isJsonPrimitive()) {
                throw new Refusal(HTTP_BAD_REQUEST, key + " must be a string, a number or a boolean");
            }
            texts.put(key, value.getAsString());
        });
        return texts;
    }

    static void requireKnown(Set<String> given, Set<String> known, String what) {
        List<String> sorted = known.stream().sorted().toList();
        for (String key : given) {
            if (!known.contains(key)) {
                String advice = known.isEmpty() ? "this takes none" : "this takes " + String.join(", ", sorted);
                throw new Refusal(
                        HTTP_BAD_REQUEST,
                        "unknown " + what + " '" + key + "'" + Suggestions.remedy(key, sorted, advice));
            }
        }
    }
}
