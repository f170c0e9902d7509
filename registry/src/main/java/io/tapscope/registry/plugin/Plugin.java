package io.tapscope.registry.plugin;

import io.tapscope.registry.protocol.Protocol;
import java.util.List;

/** Additions to GSQL, found by {@link java.util.ServiceLoader}. Their names ignore case, and must be new. */
public interface Plugin {
    /**
     * Classes whose public static methods become functions. Parameters and results are {@code long}, {@code double},
     * {@code boolean}, {@code String}, {@code byte[]} or {@code IpAddress}; a result may be boxed, and null for NULL. A
     * method is not called with a NULL. It runs on several threads at once, and must depend only on its arguments.
     */
    default List<Class<?>> functions() {
        return List.of();
    }

    default List<AggregateDefinition> aggregates() {
        return List.of();
    }

    default List<StreamOperator> operators() {
        return List.of();
    }

    default List<Protocol> protocols() {
        return List.of();
    }
}
