package io.tapscope.registry.kernel;

import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;

/**
 * How a node's windows follow the clock.
 *
 * @param columns the columns of the node's rows that the clock passes, each with its direction
 * @param bounds projects a row of {@link #CLOCK} to the value that each of those columns has reached at that time
 */
public record WindowCode(List<SortKey> columns, SelectorCode bounds) {
    public static final Schema CLOCK =
            new Schema(List.of(new Column("clock", Type.INT, false, 63, Ordering.INCREASING)), 0);
}
