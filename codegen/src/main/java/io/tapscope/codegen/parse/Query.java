package io.tapscope.codegen.parse;

import io.tapscope.highlevel.window.StreamKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One SELECT as written. A UNION or MERGE is a {@link Source}. A {@code limit} of -1 means none. */
public record Query(
        Span span,
        List<View> with,
        boolean distinct,
        List<Item> select,
        Source from,
        @Nullable Syntax where,
        Grouping grouping,
        @Nullable Syntax having,
        List<OrderItem> orderBy,
        long limit,
        long offset,
        @Nullable Streaming streaming) {

    public record View(Span span, String name, Query query) {}

    public record Item(Syntax expression, @Nullable String alias) {}

    public record OrderItem(Syntax expression, boolean descending, boolean nullsFirst) {}

    /** Which rows a query over windows reports. */
    public record Streaming(Span span, StreamKind kind) {}

    /** {@code SELECT * FROM source}. */
    public static Query everythingOf(Source source, boolean distinct) {
        List<Item> star = List.of(new Item(new Syntax.Star(source.span(), null), null));
        return new Query(
                source.span(), List.of(), distinct, star, source, null, Grouping.NONE, null, List.of(), -1, 0, null);
    }

    public Query selecting(List<Item> items) {
        return new Query(span, with, distinct, items, from, where, grouping, having, orderBy, limit, offset, streaming);
    }

    Query streamed(Streaming operator) {
        if (streaming != null) {
            throw new QueryException(
                    operator.span, "this query has " + streaming.kind + " already; keep one of the two");
        }
        return new Query(span, with, distinct, select, from, where, grouping, having, orderBy, limit, offset, operator);
    }
}
