package io.tapscope.codegen.analyze;

import io.tapscope.capture.field.InterfaceSets;
import io.tapscope.registry.type.Schema;

/** What queries can refer to besides packets and each other. */
public record Surroundings(InterfaceSets interfaces, Journals journals) {
    /** The stored results of standing queries. */
    @FunctionalInterface
    public interface Journals {
        /** Throws an {@link IllegalArgumentException}, with a message for the user, if it cannot be read here. */
        Schema schemaOf(String query);
    }
}
