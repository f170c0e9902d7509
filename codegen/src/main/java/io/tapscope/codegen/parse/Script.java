package io.tapscope.codegen.parse;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * GSQL text, with one or more queries.
 *
 * @param origin where the text is from, for messages
 * @param defaultName the name of the first query if it gives itself none, as a file's base name is
 */
public record Script(String text, String origin, @Nullable String defaultName) implements Serializable {
    public static Script of(String text) {
        return new Script(text, "query", null);
    }
}
