package io.tapscope.codegen.parse;

import io.tapscope.codegen.parse.grammar.GsqlLexer;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** What an editor needs to know of GSQL. */
public final class Typing {
    private Typing() {}

    public static List<String> keywords() {
        return IntStream.rangeClosed(1, GsqlLexer.VOCABULARY.getMaxTokenType())
                .mapToObj(GsqlLexer.VOCABULARY::getLiteralName)
                .filter(literal -> literal != null && literal.matches("'[a-z_]+'"))
                .map(literal -> literal.replace("'", "").toUpperCase(Locale.ROOT))
                .toList();
    }

    /** Whether it has nothing but comments. */
    public static boolean isBlank(String text) {
        return wordsOf(text).isEmpty();
    }

    /** Whether it ends in a semicolon that is in no block, string or comment. */
    public static boolean isComplete(String text) {
        List<String> words = wordsOf(text);
        boolean inComment = Collections.indexOfSubList(words, List.of("/", "*")) >= 0;
        return !words.isEmpty()
                && words.getLast().equals(";")
                && !inComment
                && words.lastIndexOf("{") <= words.lastIndexOf("}");
    }

    private static List<String> wordsOf(String text) {
        return new GsqlLexer(CharStreams.fromString(text))
                .getAllTokens().stream().map(Token::getText).toList();
    }
}
