package io.tapscope.codegen.parse;

/** Limits on the size of a query, far above real use, so that an absurd one is refused quickly. */
public final class QueryLimits {
    public static final int MAX_TEXT_BYTES = 1 << 20;
    /** In one script. Its parse tree takes some hundred bytes for each. */
    public static final int MAX_TOKENS = 300_000;
    /** That must all hold in one step. Each is compiled on its own. */
    public static final int MAX_CONDITIONS = 2000;
    /** Of one query. The compiler takes up to a hundred times as much. */
    public static final int MAX_SOURCE_BYTES = 2 << 20;

    /** Of parentheses, subqueries, operators in a row, or queries that read each other. */
    public static final int MAX_DEPTH = 200;

    /** In one expression, once its aliases and subqueries are written out. */
    public static final int MAX_EXPRESSION_NODES = 100_000;

    public static final int MAX_COLUMNS = 1000;

    /** Of one join, union or merge. */
    public static final int MAX_INPUTS = 64;

    public static final int MAX_GROUPING_SETS = 256;

    /** In one query, once its views are written out. */
    public static final int MAX_STEPS = 2000;

    /** What a query's name can be. */
    public static final String NAME = "[A-Za-z_][A-Za-z0-9_]{0,127}";

    private QueryLimits() {}

    /** The limit is on generated code, and an operation takes more or less of that. */
    public static String tooLargeToCompile() {
        return "an expression is too large to compile; the limit is about 1000 operations, so use IN (...) or a table";
    }

    public static QueryException tooDeep(Span span) {
        return new QueryException(span, "this nests more than " + MAX_DEPTH + " levels deep; simplify it");
    }
}
