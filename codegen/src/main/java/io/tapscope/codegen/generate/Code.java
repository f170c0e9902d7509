package io.tapscope.codegen.generate;

/** Indented Java source for one method body. Its variables have made-up names. */
final class Code {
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

    void append(Code other) {
        text.append(other.text);
    }

    /** Declares a variable, and returns its name. */
    String declare(String type, String value) {
        String name = prefix + variables++;
        line(type + " " + name + " = " + value + ";");
        return name;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
