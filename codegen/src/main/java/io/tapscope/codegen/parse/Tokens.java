package io.tapscope.codegen.parse;

import io.tapscope.codegen.parse.grammar.GsqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Token;

/**
 * The tokens of a script. Gigascope's talk puts nothing between the conditions of SUCH THAT, which in the grammar would
 * make every call ambiguous, so a comma is put in where an operand is followed by a variable's column.
 */
final class Tokens {
    private static final Set<Integer> NAMES = Set.of(
            GsqlLexer.NAME,
            GsqlLexer.DSTREAM,
            GsqlLexer.ISTREAM,
            GsqlLexer.NOW,
            GsqlLexer.RANGE,
            GsqlLexer.ROWS,
            GsqlLexer.RSTREAM,
            GsqlLexer.SLIDE,
            GsqlLexer.UNBOUNDED,
            GsqlLexer.UNTIL);
    private static final Set<Integer> END_AN_OPERAND = Set.of(
            GsqlLexer.QUOTED_NAME,
            GsqlLexer.INTEGER,
            GsqlLexer.DECIMAL,
            GsqlLexer.STRING,
            GsqlLexer.TYPED_STRING,
            GsqlLexer.TRUE,
            GsqlLexer.FALSE,
            GsqlLexer.NULL,
            GsqlLexer.PARAMETER);

    private Tokens() {}

    static CommonTokenStream of(Script script) {
        GsqlLexer lexer = new GsqlLexer(CharStreams.fromString(script.text()));
        List<Token> tokens = new ArrayList<>();
        for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
            if (tokens.size() == QueryLimits.MAX_TOKENS) {
                throw new QueryException(
                        SyntaxErrors.span(script, token),
                        "a script has at most " + QueryLimits.MAX_TOKENS
                                + " words and signs; put long lists in a table");
            }
            tokens.add(token);
        }
        boolean inSuchThat = false;
        for (int i = 1; i + 1 < tokens.size(); i++) {
            Token before = tokens.get(i - 1);
            inSuchThat = before.getType() == GsqlLexer.SUCH || (inSuchThat && before.getType() != GsqlLexer.SELECT);
            if (inSuchThat
                    && (NAMES.contains(before.getType())
                            || END_AN_OPERAND.contains(before.getType())
                            || before.getText().equals(")"))
                    && NAMES.contains(tokens.get(i).getType())
                    && tokens.get(i + 1).getText().equals(".")) {
                CommonToken comma = new CommonToken(tokens.get(i));
                comma.setType(lexer.getTokenType("','"));
                tokens.add(i++, comma);
            }
        }
        tokens.add(lexer.nextToken());
        return new CommonTokenStream(new ListTokenSource(tokens));
    }
}
