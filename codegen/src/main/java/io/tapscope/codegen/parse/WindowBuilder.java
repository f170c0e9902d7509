package io.tapscope.codegen.parse;

import io.tapscope.codegen.parse.grammar.GsqlLexer;
import io.tapscope.codegen.parse.grammar.GsqlParser;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds the window of a source from ANTLR's parse tree. */
final class WindowBuilder {
    private static final Map<String, Long> SECONDS_PER_UNIT =
            Map.of("second", 1L, "minute", 60L, "hour", 3600L, "day", 86_400L);

    /** Ten years, so that the end of any window still fits in nanoseconds. */
    private static final long MOST_SECONDS = 3650 * 86_400L;

    private static final long MOST_ROWS = 1_000_000_000;

    private final ExpressionBuilder expressions;

    WindowBuilder(ExpressionBuilder expressions) {
        this.expressions = expressions;
    }

    Source.Windowed build(Source source, GsqlParser.WindowContext context) {
        Span span = expressions.span(context);
        List<Syntax> partition = context.arguments() == null
                ? List.of()
                : expressions.all(context.arguments().expression());
        Syntax until = expressions.optional(context.expression());
        if (context.slide != null && context.lastSlide != null) {
            throw new QueryException(expressions.span(context.lastSlide), "this window has a SLIDE already; keep one");
        }
        long slide = seconds(context.slide != null ? context.slide : context.lastSlide);
        boolean isPlain = partition.isEmpty() && until == null;
        if (context.NOW() != null) {
            if (!isPlain || slide > 0) {
                throw new QueryException(span, "NOW holds just the arriving row, and takes nothing more; write [NOW]");
            }
            return new Source.Windowed(span, source, 0, 0, 1, List.of(), new Syntax.Literal(span, Type.BOOL, 1L));
        }
        if (context.range != null) {
            if (!isPlain) {
                throw new QueryException(
                        span,
                        "PARTITION BY and UNTIL go with ROWS or RANGE UNBOUNDED; for a range of time, use GROUP BY");
            }
            return new Source.Windowed(span, source, seconds(context.range), Math.max(1, slide), 0, List.of(), null);
        }
        long rows = context.rows == null
                ? 0
                : number(context.rows, MOST_ROWS, "ROWS takes a whole number from 1 to " + MOST_ROWS);
        return new Source.Windowed(span, source, 0, slide, rows, partition, until);
    }

    private long seconds(GsqlParser.@Nullable DurationContext duration) {
        if (duration == null) {
            return 0;
        }
        Long unit = duration.unit == null
                ? null
                : SECONDS_PER_UNIT.get(
                        duration.unit.getText().toLowerCase(Locale.ROOT).replaceFirst("s$", ""));
        if (unit == null) {
            throw new QueryException(
                    expressions.span(duration),
                    "a range or slide is in SECONDS, MINUTES, HOURS or DAYS, as in 60 SECONDS");
        }
        return unit
                * number(
                        duration.amount,
                        MOST_SECONDS / unit,
                        "a range or slide is a whole number of its unit, from 1 SECOND to 3650 DAYS");
    }

    private long number(Token token, long most, String rule) {
        if (token.getType() == GsqlLexer.INTEGER
                && expressions.literal(token).value() instanceof Long number
                && number >= 1
                && number <= most) {
            return number;
        }
        throw new QueryException(
                expressions.span(token),
                token.getText().startsWith("$") ? "the size of a window cannot be a parameter; write a number" : rule);
    }
}
