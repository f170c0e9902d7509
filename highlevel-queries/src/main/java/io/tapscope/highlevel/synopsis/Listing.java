package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.List;

/**
 * A synopsis whose result is several rows. Its aggregate gives its saved state, which a {@link ListingNode} unfolds.
 */
public interface Listing extends Accumulator {
    /** The name of a first column that has the values themselves. */
    String VALUE = "value";

    List<Column> columns();

    /** Each row has a Long, a Double or an {@link Item} for each column. */
    @Override
    List<List<Object>> result(List<Object> arguments);

    static Column column(String name, Type type) {
        return new Column(name, type, false, Long.SIZE, Ordering.NONE);
    }
}
