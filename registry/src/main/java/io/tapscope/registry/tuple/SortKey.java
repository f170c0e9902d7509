package io.tapscope.registry.tuple;

import io.tapscope.registry.type.Schema;

/** One column of an ORDER BY. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {
    /** The order in which a column's values arrive or, if it has none, ascending. */
    public static SortKey natural(Schema schema, int column) {
        return new SortKey(column, schema.column(column).ordering().direction() < 0, false);
    }
}
