package io.tapscope.codegen.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a FROM clause says. */
public sealed interface Source {
    Span span();

    /** A stream, a query or, if the name has a slash, a query of the library. */
    record Named(Span span, @Nullable Interfaces interfaces, String name) implements Source {}

    /** The {@code eth0} of {@code eth0.TCP}, or the set of {@code [uplinks].TCP}. */
    record Interfaces(Span span, String name, boolean isSet) {}

    record File(Span span, String path) implements Source {}

    record Subquery(Span span, Query query) implements Source {}

    record Call(Span span, String function, Source input, List<Syntax> arguments) implements Source {}

    record Aliased(Span span, Source source, String alias) implements Source {}

    /**
     * A source with a window in square brackets. A number that is not given is 0, so an unbounded window has neither a
     * range nor rows.
     */
    record Windowed(
            Span span,
            Source source,
            long rangeSeconds,
            long slideSeconds,
            long rows,
            List<Syntax> partition,
            @Nullable Syntax until)
            implements Source {}

    enum JoinType {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI
    }

    /** With neither {@code on} nor {@code using}, WHERE has the conditions. */
    record Join(
            Span span,
            JoinType type,
            Source left,
            Source right,
            @Nullable Syntax on,
            List<Syntax.Name> using) implements Source {}

    /** Gigascope's spelling of a join other than an inner one: WHERE is its condition. */
    record KindFirst(
            Span span,
            JoinType type,
            Source left,
            Source right,
            @Nullable Recent recent) implements Source {}

    /** The arguments of FILTER_JOIN. */
    record Recent(Syntax.Name order, Syntax width) {}

    record Union(Span span, List<Query> members) implements Source {}

    record Merge(Span span, List<Syntax> columns, List<Source> inputs) implements Source {}
}
