package io.tapscope.capture.field;

import io.tapscope.registry.type.Column;
import org.jspecify.annotations.Nullable;

/**
 * A column of the packet streams.
 *
 * @param id its index in {@link Fields#byId}
 * @param inner whether it describes the innermost packet of a tunnel
 */
public record Field(int id, Column column, Origin origin, boolean inner, String description) {
    public String name() {
        return column.name();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Field field && field.id == id;
    }

    @Override
    public int hashCode() {
        return id;
    }
}
