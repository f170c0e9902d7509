package io.tapscope.codegen.generate;

import io.tapscope.codegen.parse.QueryException;

/** Indented Java source for one method body. Its variables have made-up names. */
final class Code {
    /** Janino's time and memory grow with the variables of a method times its branches. */
    private static final int MAX_VARIABLES = 2500;

    private final StringBuilder text = new StringBuilder();
    private final String prefix;
    private int depth;
    private int variables;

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
    }

    void otherwise() {
        depth--;
        open("} else");
    }

    void close() {
        depth--;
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
        if (variables++ == MAX_VARIABLES) {
            throw new QueryException("an expression is too large to compile; simplify it, for instance with IN (...)");
        }
        String name = prefix + variables;
        line(type + " " + name + " = " + value + ";");
        return name;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
