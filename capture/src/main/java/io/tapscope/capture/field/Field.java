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

    /** Whether its value can depend on bytes beyond the outermost transport header. */
    public boolean needsWholeFrame() {
        return inner
                || (origin instanceof Origin.Derived derived
                        && switch (derived) {
                            case TCP_DATA, UDP_DATA, CAPTURED_LENGTH, TUNNEL, TUNNEL_ID -> true;
                            default -> false;
                        });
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
