package io.tapscope.codegen.parse;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.grammar.GsqlLexer;
import io.tapscope.codegen.parse.grammar.GsqlParser;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.jspecify.annotations.Nullable;

/** Parses a script into statements. */
public final class ScriptParser {
    /** From one parenthesis to the next, the grammar passes through about this many rules. */
    private static final int RULES_PER_LEVEL = 6;

    private final ExpressionBuilder expressions;

    private ScriptParser(Script script) {
        expressions = new ExpressionBuilder(script);
    }

    public static List<Statement> parse(Script script) {
        if (script.text().length() > QueryLimits.MAX_TEXT_BYTES) {
            throw new QueryException(script.origin() + " is longer than the limit of 1 MiB");
        }
        ScriptParser builder = new ScriptParser(script);
        GsqlParser parser =
                new GsqlParser(new CommonTokenStream(new GsqlLexer(CharStreams.fromString(script.text())))) {
                    @Override
                    public void enterRule(ParserRuleContext context, int state, int rule) {
                        checkDepth(context);
                        super.enterRule(context, state, rule);
                    }

                    @Override
                    public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
                        checkDepth(context);
                        super.enterRecursionRule(context, state, rule, precedence);
                    }

                    private void checkDepth(ParserRuleContext context) {
                        if (context.depth() > RULES_PER_LEVEL * QueryLimits.MAX_DEPTH) {
                            throw QueryLimits.tooDeep(SyntaxErrors.span(script, getCurrentToken()));
                        }
                    }
                };
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        parser.removeErrorListeners();
        parser.addErrorListener(new SyntaxErrors(script));
        List<Statement> statements = new ArrayList<>();
        for (GsqlParser.StatementContext statement : parser.script().statement()) {
            statements.add(builder.statement(statement));
        }
        if (statements.isEmpty()) {
            throw new QueryException(script.origin() + " holds no query; one starts with SELECT");
        }
        return statements;
    }

    private Statement statement(GsqlParser.StatementContext context) {
        List<Statement.Option> options = new ArrayList<>();
        for (GsqlParser.DefineBlockContext block : context.defineBlock()) {
            for (GsqlParser.OptionContext option : block.option()) {
                String value = option.value == null ? ExpressionBuilder.name(option.word) : text(option.value);
                options.add(new Statement.Option(span(option), ExpressionBuilder.name(option.name(0)), value));
            }
        }
        List<Statement.Declaration> parameters = new ArrayList<>();
        for (GsqlParser.ParamBlockContext block : context.paramBlock()) {
            for (GsqlParser.ParameterContext parameter : block.parameter()) {
                String sign = parameter.minus == null ? "" : "-";
                parameters.add(new Statement.Declaration(
                        span(parameter),
                        ExpressionBuilder.name(parameter.name(0)),
                        ExpressionBuilder.name(parameter.type),
                        parameter.value == null ? null : sign + text(parameter.value)));
            }
        }
        return new Statement(span(context), options, parameters, query(context.query(), 0));
    }

    private Query query(GsqlParser.QueryContext context, int depth) {
        if (depth > QueryLimits.MAX_DEPTH) {
            throw QueryLimits.tooDeep(span(context));
        }
        List<Query.View> with = new ArrayList<>();
        for (GsqlParser.ViewContext view : context.view()) {
            with.add(new Query.View(
                    span(view.name()), ExpressionBuilder.name(view.name()), query(view.query(), depth + 1)));
        }
        List<Query.Item> select = new ArrayList<>();
        for (GsqlParser.SelectItemContext item : context.selectItem()) {
            Syntax value = item.star != null
                    ? new Syntax.Star(span(item), optionalName(item.qualifier))
                    : expressions.build(item.expression());
            select.add(new Query.Item(value, optionalName(item.alias)));
        }
        List<Query.Item> groupBy = new ArrayList<>();
        for (GsqlParser.GroupItemContext item : context.groupItem()) {
            groupBy.add(new Query.Item(expressions.build(item.expression()), optionalName(item.name())));
        }
        List<Query.OrderItem> orderBy = new ArrayList<>();
        for (GsqlParser.OrderItemContext item : context.orderItem()) {
            orderBy.add(new Query.OrderItem(
                    expressions.build(item.expression()), item.DESC() != null, item.FIRST() != null));
        }
        return new Query(
                span(context),
                with,
                context.DISTINCT() != null,
                select,
                source(context.source(), depth),
                context.where == null ? null : expressions.build(context.where),
                groupBy,
                context.having == null ? null : expressions.build(context.having),
                orderBy,
                context.limit == null ? -1 : count(context.limit),
                context.offset == null ? 0 : count(context.offset));
    }

    private Query.Source source(GsqlParser.SourceContext context, int depth) {
        String alias = optionalName(context.alias);
        if (context.stream == null) {
            return new Query.Source(
                    span(context), null, null, "the subquery", query(context.query(), depth + 1), alias);
        }
        return new Query.Source(
                span(context.stream),
                interfaces(context),
                optionalName(context.function),
                ExpressionBuilder.name(context.stream),
                null,
                alias);
    }

    private Query.@Nullable Interfaces interfaces(GsqlParser.SourceContext context) {
        if (context.quotedInterface != null) {
            return new Query.Interfaces(
                    expressions.literal(context.quotedInterface).span(), text(context.quotedInterface), false);
        }
        GsqlParser.NameContext name = context.set != null ? context.set : context.plainInterface;
        return name == null
                ? null
                : new Query.Interfaces(span(name), ExpressionBuilder.name(name), context.set != null);
    }

    /** No stream is long enough to tell a larger count from this one, and two of them can be added. */
    private long count(Token token) {
        long value = (Long) requireNonNull(expressions.literal(token).value());
        return value < 0 ? Long.MAX_VALUE / 2 : Math.min(value, Long.MAX_VALUE / 2);
    }

    private Span span(ParserRuleContext context) {
        return expressions.span(context);
    }

    private static @Nullable String optionalName(GsqlParser.@Nullable NameContext context) {
        return context == null ? null : ExpressionBuilder.name(context);
    }

    private static String text(Token token) {
        return token.getType() == GsqlLexer.STRING ? Literals.unquote(token.getText()) : token.getText();
    }
}
