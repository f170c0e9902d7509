package io.tapscope.appliance.output;

import io.tapscope.registry.type.Shape;
import io.tapscope.registry.type.Type;
import java.util.List;

/**
 * The latest rows of a query, as exact and harmless text.
 *
 * @param isOneWindow whether they are the first rows of the latest window, and not the last rows of all
 * @param count how many there are in that window or in all, of which {@code rows} has a screenful
 */
public record Snapshot(
        String query,
        List<String> names,
        List<Type> types,
        Shape shape,
        boolean isOneWindow,
        List<List<String>> rows,
        long count,
        long lostPackets) {}
