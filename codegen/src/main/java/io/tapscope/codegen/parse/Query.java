package io.tapscope.codegen.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One SELECT as written. A {@code limit} of -1 means none. */
public record Query(
        Span span,
        List<View> with,
        boolean distinct,
        List<Item> select,
        Source from,
        @Nullable Syntax where,
        List<Item> groupBy,
        @Nullable Syntax having,
        List<OrderItem> orderBy,
        long limit,
        long offset) {
    public record View(Span span, String name, Query query) {}

    public record Item(Syntax expression, @Nullable String alias) {}

    public record OrderItem(Syntax expression, boolean descending, boolean nullsFirst) {}

    /** A stream by name or, if {@code subquery} is set, that query. A {@code function} is applied to the name. */
    public record Source(
            Span span,
            @Nullable Interfaces interfaces,
            @Nullable String function,
            String name,
            @Nullable Query subquery,
            @Nullable String alias) {}

    /** The {@code eth0} of {@code eth0.TCP}, or the set of {@code [uplinks].TCP}. */
    public record Interfaces(Span span, String name, boolean isSet) {}
}
