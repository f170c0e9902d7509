package io.tapscope.codegen.generate;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import org.agrona.collections.IntArrayList;

/** Indented Java source for one method body. Its variables have made-up names. */
final class Code {
    /** Janino's time and memory grow with the variables that are in scope at once, times the branches. */
    private static final int MAX_IN_SCOPE = 2500;
    /** No more fit the 64 KiB of a method. */
    private static final int MAX_VARIABLES = 12_000;
    /** Janino keeps a copy of the scope for each declaring statement, so further variables share statements. */
    private static final int MOST_ON_THEIR_OWN = 64;

    private final StringBuilder text = new StringBuilder();
    private final String prefix;
    private int depth;
    private int variables;
    private int inScope;
    private int declaredUpTo;
    private String declaredType = "";
    private final IntArrayList inOuterScopes = new IntArrayList();

    Code(int depth, String prefix) {
        this.depth = depth;
        this.prefix = prefix;
    }

    void line(String line) {
        text.repeat("    ", depth).append(line).append('\n');
    }

    void open(String head) {
        line(head + " {");
        depth++;
        inOuterScopes.pushInt(inScope);
    }

    void otherwise() {
        depth--;
        inScope = inOuterScopes.popInt();
        open("} else");
    }

    void close() {
        depth--;
        inScope = inOuterScopes.popInt();
        line("}");
    }

    /** Starts a method, whose variables are counted afresh. */
    void openMethod(String signature) {
        variables = 0;
        open(signature);
    }

    void append(Code other) {
        text.append(other.text);
    }

    /** Declares a variable, and returns its name. */
    String declare(String type, String value) {
        if (variables++ == MAX_VARIABLES || inScope++ == MAX_IN_SCOPE) {
            throw new QueryException(QueryLimits.tooLargeToCompile());
        }
        String name = prefix + variables;
        if (inScope > MOST_ON_THEIR_OWN && text.length() == declaredUpTo && type.equals(declaredType)) {
            text.setCharAt(declaredUpTo - 2, ',');
            line("        " + name + " = " + value + ";");
        } else {
            line(type + " " + name + " = " + value + ";");
        }
        declaredUpTo = text.length();
        declaredType = type;
        return name;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
