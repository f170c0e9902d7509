package io.tapscope.capture.feed;

import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;

/**
 * One column of a feed or a table.
 *
 * @param typeName the type as it was declared; an integer must lie from {@code lowest} to {@code highest}
 * @param position its place in a line of CSV, counted from 0, or one of the constants here
 */
public record FeedField(Column column, String typeName, long lowest, long highest, int position) {
    /** Found by its name in the header or, if there is none, by its place among the fields. */
    public static final int BY_NAME = -1;

    /** The second at which the line was read. */
    public static final int SYSTEM_TIME = -2;

    /** The number of the line, for messages. */
    public static final int LINE = -3;

    /** The type name of a string that spells a network. */
    public static final String NETWORK = "network";

    public static FeedField of(String name, Type type, int position) {
        return new FeedField(
                new Column(name, type, true, Long.SIZE, Ordering.NONE),
                type.toString(),
                Long.MIN_VALUE,
                Long.MAX_VALUE,
                position);
    }

    public String name() {
        return column.name();
    }

    boolean isInText() {
        return position >= BY_NAME;
    }

    boolean isFreeText() {
        return column.type() == Type.STRING && !typeName.equals(NETWORK);
    }
}
