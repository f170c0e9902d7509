package io.tapscope.capture.field;

import io.tapscope.registry.type.Column;
import org.jspecify.annotations.Nullable;

/**
 * A column of the packet streams.
 *
 * @param id its index in {@link Fields#byId}
 */
public record Field(int id, Column column, Origin origin, Depth depth, String description) {
    /** Whether it can describe a packet inside a tunnel. */
    public boolean inner() {
        return depth != Depth.OUTER;
    }

    public String name() {
        return column.name();
    }

    /** Whether its value can depend on bytes beyond the outermost transport header. */
    public boolean needsWholeFrame() {
        return inner()
                || (origin instanceof Origin.Derived derived
                        && switch (derived) {
                            case TCP_DATA, UDP_DATA, CAPTURED_LENGTH, TUNNEL, TUNNEL_ID, FRAME -> true;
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
