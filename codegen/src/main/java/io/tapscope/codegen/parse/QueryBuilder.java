package io.tapscope.codegen.parse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.parse.grammar.GsqlParser;
import io.tapscope.highlevel.window.StreamKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Builds the syntax of a query from ANTLR's parse tree. */
final class QueryBuilder {
    private final ExpressionBuilder expressions;
    private int depth;

    QueryBuilder(ExpressionBuilder expressions) {
        this.expressions = expressions;
    }

    Query query(GsqlParser.QueryContext context) {
        Span span = expressions.span(context);
        if (depth++ > QueryLimits.MAX_DEPTH) {
            throw QueryLimits.tooDeep(span);
        }
        List<Query.View> with = new ArrayList<>();
        for (GsqlParser.ViewContext view : context.view()) {
            with.add(new Query.View(
                    expressions.span(view.name()), ExpressionBuilder.name(view.name()), query(view.query())));
        }
        List<Query.OrderItem> orderBy = new ArrayList<>();
        for (GsqlParser.OrderItemContext item : context.orderItem()) {
            orderBy.add(new Query.OrderItem(
                    expressions.build(item.expression()), item.DESC() != null, item.FIRST() != null));
        }
        Query body = members(context);
        depth--;
        return new Query(
                span,
                with,
                body.distinct(),
                body.select(),
                body.from(),
                body.where(),
                body.grouping(),
                body.having(),
                orderBy,
                context.limit == null ? -1 : count(context.limit),
                context.offset == null ? 0 : count(context.offset),
                body.streaming());
    }

    /** A UNION without ALL removes the repeats among all members before it. */
    private Query members(GsqlParser.QueryContext context) {
        requireFew(context.member(), context);
        List<Query> members = new ArrayList<>(List.of(member(context.member(0))));
        for (int i = 0; i < context.union().size(); i++) {
            members.add(member(context.member(i + 1)));
            boolean distinct = context.union(i).ALL() == null;
            if (distinct || i + 1 == context.union().size()) {
                Source union = new Source.Union(expressions.span(context.union(i)), members);
                members = new ArrayList<>(List.of(Query.everythingOf(union, distinct)));
            }
        }
        return members.getFirst();
    }

    private Query member(GsqlParser.MemberContext context) {
        if (context.select() != null) {
            return select(context.select());
        }
        Span span = expressions.span(context);
        GsqlParser.MergeContext merge = context.merge();
        if (merge == null) {
            return Query.everythingOf(
                    new Source.Subquery(span, streamed(query(context.query()), context.streaming())), false);
        }
        requireFew(merge.source(), merge);
        return Query.everythingOf(
                new Source.Merge(
                        span,
                        merge.term().stream().map(expressions::term).toList(),
                        merge.source().stream().map(this::source).toList()),
                false);
    }

    private Query select(GsqlParser.SelectContext context) {
        List<Query.Item> select = new ArrayList<>();
        for (GsqlParser.SelectItemContext item : context.selectList().selectItem()) {
            Syntax value = item.star != null
                    ? new Syntax.Star(
                            expressions.span(item),
                            item.qualifier == null ? null : ExpressionBuilder.name(item.qualifier))
                    : expressions.build(item.expression());
            select.add(new Query.Item(value, item.alias() == null ? null : alias(item.alias())));
        }
        Query query = new Query(
                expressions.span(context),
                List.of(),
                context.DISTINCT() != null || context.selectList().DISTINCT() != null,
                select,
                from(context),
                expressions.optional(context.where),
                new GroupingBuilder(expressions).build(context),
                expressions.optional(context.having),
                List.of(),
                -1,
                0,
                null);
        return streamed(query, context.streaming());
    }

    private Query streamed(Query query, GsqlParser.@Nullable StreamingContext word) {
        return word == null
                ? query
                : query.streamed(new Query.Streaming(
                        expressions.span(word),
                        StreamKind.valueOf(word.getText().toUpperCase(Locale.ROOT))));
    }

    private Source from(GsqlParser.SelectContext context) {
        requireFew(context.join(), context);
        Source from = source(context.source());
        for (GsqlParser.JoinContext join : context.join()) {
            from = join(from, join);
        }
        TerminalNode word = context.JOIN_KIND() != null ? context.JOIN_KIND() : context.FILTER_JOIN();
        if (word == null) {
            return from;
        }
        Span span = expressions.span(word.getSymbol());
        String kind = word.getText().toUpperCase(Locale.ROOT);
        boolean inner = kind.equals("INNER_JOIN") || kind.equals("WATCHLIST_JOIN");
        if (!(from instanceof Source.Join pair)
                || (!inner && context.join().size() > 1)
                || context.join().stream().anyMatch(join -> join.JOIN() != null)) {
            throw new QueryException(
                    span, kind + " takes two sources with a comma between them; for more, write JOIN ... ON");
        }
        Source.JoinType type = switch (kind) {
            case "LEFT_OUTER_JOIN" -> Source.JoinType.LEFT;
            case "RIGHT_OUTER_JOIN" -> Source.JoinType.RIGHT;
            case "OUTER_JOIN" -> Source.JoinType.FULL;
            case "ANTI_JOIN" -> Source.JoinType.ANTI;
            default -> Source.JoinType.SEMI;
        };
        Source.Recent recent = context.order == null
                ? null
                : new Source.Recent(expressions.column(context.order), expressions.term(context.width));
        return inner ? from : new Source.KindFirst(span, type, pair.left(), pair.right(), recent);
    }

    private Source join(Source left, GsqlParser.JoinContext context) {
        Token word = context.side != null ? context.side : context.test;
        boolean hasCondition = context.ON() != null || context.USING() != null;
        Span span = expressions.span(context.source());
        if (context.JOIN() != null && hasCondition == (context.CROSS() != null)) {
            throw new QueryException(
                    span, hasCondition ? "CROSS JOIN takes no condition" : "this JOIN needs ON or USING");
        }
        return new Source.Join(
                span,
                word == null
                        ? Source.JoinType.INNER
                        : Source.JoinType.valueOf(word.getText().toUpperCase(Locale.ROOT)),
                left,
                source(context.source()),
                expressions.optional(context.expression()),
                context.name().stream().map(expressions::column).toList());
    }

    private Source source(GsqlParser.SourceContext context) {
        Span span = expressions.span(context);
        Source source;
        if (context.query() != null && context.function == null) {
            source = new Source.Subquery(span, streamed(query(context.query()), context.streaming()));
        } else if (context.function != null) {
            source = new Source.Call(
                    expressions.span(context.function),
                    ExpressionBuilder.name(context.function),
                    context.query() == null
                            ? source(context.source())
                            : new Source.Subquery(expressions.span(context.query()), query(context.query())),
                    expressions.all(context.expression()));
        } else if (context.file != null) {
            source = new Source.File(expressions.span(context.file), Literals.unquote(context.file.getText()));
        } else if (context.stream == null) {
            source = new Source.Named(
                    span,
                    null,
                    context.path.stream().map(ExpressionBuilder::name).collect(joining("/")));
        } else {
            source = new Source.Named(
                    expressions.span(context.stream), interfaces(context), ExpressionBuilder.name(context.stream));
        }
        if (context.alias() != null) {
            source = new Source.Aliased(expressions.span(context.alias()), source, alias(context.alias()));
        }
        return context.window() == null ? source : new WindowBuilder(expressions).build(source, context.window());
    }

    private Source.@Nullable Interfaces interfaces(GsqlParser.SourceContext context) {
        if (context.quotedInterface != null) {
            return new Source.Interfaces(
                    expressions.span(context.quotedInterface),
                    Literals.unquote(context.quotedInterface.getText()),
                    false);
        }
        GsqlParser.NameContext name = context.set != null ? context.set : context.plainInterface;
        return name == null
                ? null
                : new Source.Interfaces(expressions.span(name), ExpressionBuilder.name(name), context.set != null);
    }

    private void requireFew(List<?> inputs, ParserRuleContext context) {
        if (inputs.size() > QueryLimits.MAX_INPUTS) {
            throw new QueryException(
                    expressions.span(context),
                    "a join, union or merge has at most " + QueryLimits.MAX_INPUTS + " inputs");
        }
    }

    /** No stream is long enough to tell a larger count from this one, and two of them can be added. */
    private long count(Token token) {
        long value = (Long) requireNonNull(expressions.literal(token).value());
        return value < 0 ? Long.MAX_VALUE / 2 : Math.min(value, Long.MAX_VALUE / 2);
    }

    private static String alias(GsqlParser.AliasContext context) {
        return ExpressionBuilder.unquoted(context.name() != null ? context.name() : context.word());
    }
}
