package io.tapscope.codegen.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.grammar.GsqlLexer;
import io.tapscope.codegen.parse.grammar.GsqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;

/** Parses a script into statements. */
public final class ScriptParser {
    /** From one parenthesis to the next, the grammar passes through at most this many rules. */
    private static final int RULES_PER_LEVEL = 8;

    private final ExpressionBuilder expressions;

    private ScriptParser(Script script) {
        expressions = new ExpressionBuilder(script);
    }

    public static List<Statement> parse(Script script) {
        ScriptParser builder = new ScriptParser(script);
        List<Statement> statements = parserOf(script).script().statement().stream()
                .map(builder::statement)
                .toList();
        if (statements.isEmpty()) {
            throw new QueryException(script.origin() + " holds no query; one starts with SELECT");
        }
        return statements;
    }

    /** Parses a script that is one expression. */
    public static Syntax parseExpression(Script script) {
        return requireNonNull(new ExpressionBuilder(script)
                .optional(parserOf(script).condition().expression()));
    }

    /** Parses PROTOCOL and STREAM definitions. */
    public static List<FieldDeclaration.Feed> parseSchema(Script script) {
        ExpressionBuilder expressions = new ExpressionBuilder(script);
        List<FieldDeclaration.Feed> feeds = new ArrayList<>();
        Matcher first =
                Pattern.compile("(?im)^\\s*(operator_view|unpack_fcns)\\b").matcher(script.text());
        if (first.find()) {
            throw new QueryException(
                    script.origin() + ": " + first.group(1) + " has no use here; an operator is a plug-in");
        }
        for (GsqlParser.FeedContext feed : parserOf(script).schema().feed()) {
            if (!feed.kind.getText().matches("(?i)protocol|stream")) {
                throw new QueryException(SyntaxErrors.span(script, feed.kind), "expected PROTOCOL or STREAM");
            }
            feeds.add(new FieldDeclaration.Feed(
                    expressions.span(feed.title),
                    ExpressionBuilder.name(feed.title),
                    feed.parents.stream().map(expressions::column).toList(),
                    FieldDeclaration.listOf(feed.fields(), expressions)));
        }
        if (feeds.isEmpty()) {
            throw new QueryException(script.origin() + " defines no feed; one starts with PROTOCOL or STREAM");
        }
        return feeds;
    }

    private static GsqlParser parserOf(Script script) {
        if (script.text().getBytes(UTF_8).length > QueryLimits.MAX_TEXT_BYTES) {
            throw new QueryException(script.origin() + " is longer than the limit of 1 MiB");
        }
        GsqlParser parser = new GsqlParser(Tokens.of(script)) {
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
        return parser;
    }

    private Statement statement(GsqlParser.StatementContext context) {
        List<Statement.Option> options = new ArrayList<>();
        for (GsqlParser.DefineBlockContext block : context.defineBlock()) {
            for (GsqlParser.OptionContext option : block.option()) {
                String value = option.value == null ? ExpressionBuilder.name(option.bare) : text(option.value);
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
        return context.query() == null
                ? new Statement(
                        span(context),
                        options,
                        parameters,
                        null,
                        FieldDeclaration.listOf(context.fields(), expressions))
                : new Statement(
                        span(context),
                        options,
                        parameters,
                        new QueryBuilder(expressions).query(context.query()),
                        List.of());
    }

    private Span span(ParserRuleContext context) {
        return expressions.span(context);
    }

    private static String text(Token token) {
        return token.getType() == GsqlLexer.STRING ? Literals.unquote(token.getText()) : token.getText();
    }
}
