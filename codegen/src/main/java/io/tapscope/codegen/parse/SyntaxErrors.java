package io.tapscope.codegen.parse;

import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.parse.grammar.GsqlLexer;
import io.tapscope.codegen.parse.grammar.GsqlParser;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.jspecify.annotations.Nullable;

/** Stops at the first syntax error, and says it in the user's terms instead of the grammar's. */
final class SyntaxErrors extends BaseErrorListener {
    private static final int MOST_LISTED = 4;
    private static final List<String> KEYWORDS = List.of(
            "SELECT",
            "FROM",
            "WHERE",
            "GROUP",
            "HAVING",
            "ORDER",
            "LIMIT",
            "DISTINCT",
            "BETWEEN",
            "LIKE",
            "FILTER",
            "DEFINE",
            "PARAM",
            "WITH",
            "WHEN",
            "THEN",
            "ELSE",
            "DESC",
            "AND",
            "JOIN",
            "UNION");

    private final Script script;

    SyntaxErrors(Script script) {
        this.script = script;
    }

    static Span span(Script script, Token token) {
        return new Span(script, token.getStartIndex(), Math.max(token.getStartIndex(), token.getStopIndex() + 1));
    }

    @Override
    public void syntaxError(
            Recognizer<?, ?> recognizer,
            Object offending,
            int line,
            int column,
            String message,
            @Nullable RecognitionException failure) {
        Parser parser = (Parser) recognizer;
        Token token = (Token) offending;
        Token before = parser.getTokenStream().get(Math.max(0, token.getTokenIndex() - 1));
        String hint = hint(token, before);
        if (hint != null) {
            throw new QueryException(span(script, token), hint);
        }
        for (ParserRuleContext rule = parser.getContext(); rule != null; rule = rule.getParent()) {
            if (rule instanceof GsqlParser.WindowContext) {
                throw new QueryException(
                        span(script, token),
                        "a window is written like [RANGE 300 SECONDS SLIDE 60 SECONDS], [RANGE UNBOUNDED], [NOW] or"
                                + " [PARTITION BY srcIP ROWS 10 UNTIL FIN]");
            }
        }
        // A misspelt keyword often passes as an alias, so that the error shows one word later.
        for (Token word : List.of(token, before)) {
            String keyword = word.getType() == GsqlLexer.NAME ? Suggestions.closest(word.getText(), KEYWORDS) : null;
            if (keyword != null) {
                throw new QueryException(
                        span(script, word), "unexpected '" + word.getText() + "'; did you mean " + keyword + "?");
            }
        }
        String expected = expected(failure == null ? parser.getExpectedTokens() : failure.getExpectedTokens());
        if (token.getType() == Token.EOF) {
            int end = before.getStopIndex() + 1;
            throw new QueryException(new Span(script, end, end), "the query ends too soon" + expected);
        }
        throw new QueryException(span(script, token), "unexpected '" + token.getText() + "'" + expected);
    }

    private static @Nullable String hint(Token token, Token before) {
        String text = token.getText();
        return switch (token.getType()) {
            case GsqlLexer.BARE_ADDRESS -> "an address goes in quotes: '" + text + "'";
            case GsqlLexer.EMPTY_NAME -> "a name cannot be empty, and a string goes in single quotes";
            case GsqlLexer.BAD_NUMBER -> "'" + text + "' is neither a number nor a name";
            case GsqlLexer.UNSUPPORTED ->
                text.toUpperCase(Locale.ROOT) + " is not supported; as a name, it goes in double quotes";
            case GsqlLexer.SELECT ->
                before.getText().equals("(")
                        ? "a subquery can stand only in FROM or WITH; for IN and EXISTS, use SEMI JOIN or ANTI JOIN"
                        : "unexpected SELECT; put a ';' between two queries";
            case GsqlLexer.UNKNOWN -> unknownCharacter(text);
            default -> null;
        };
    }

    private static String unknownCharacter(String text) {
        if ("'\"".contains(text)) {
            return "this quote is not closed on its line";
        }
        if ("\u2018\u2019\u201c\u201d".contains(text)) {
            return "this is a typographic quote; use a plain ' instead";
        }
        return text.equals("\0")
                ? "there is a NUL character here; save the query as UTF-8, not UTF-16"
                : String.format("unexpected character '%s' (U+%04X)", text, text.codePointAt(0));
    }

    private static String expected(IntervalSet tokens) {
        if (tokens.contains(GsqlLexer.CASE)) {
            return "; expected an expression";
        }
        if (tokens.contains(GsqlLexer.SELECT)) {
            return "; expected SELECT";
        }
        if (tokens.contains(GsqlLexer.FROM)) {
            return "; expected ',' or FROM";
        }
        if (tokens.contains(GsqlLexer.NAME)) {
            return "; expected a name";
        }
        if (tokens.contains(Token.EOF) || tokens.size() > MOST_LISTED) {
            return "; clauses go in the order SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT";
        }
        return tokens.toList().stream()
                .map(type -> GsqlParser.VOCABULARY.getDisplayName(type))
                .map(name -> name.matches("'[a-z]+'") ? name.replace("'", "").toUpperCase(Locale.ROOT) : name)
                .collect(joining(" or ", "; expected ", ""));
    }
}
