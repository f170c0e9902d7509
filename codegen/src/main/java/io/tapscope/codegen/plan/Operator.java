package io.tapscope.codegen.plan;

import org.jspecify.annotations.Nullable;

/** The forms of {@link Expr.Special}. */
public enum Operator {
    AND("AND"),
    OR("OR"),
    NOT("NOT"),
    IS_NULL("IS NULL"),
    /** Conditions and results in turn, and then the ELSE. */
    CASE("CASE"),
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">=");

    private final String symbol;

    Operator(String symbol) {
        this.symbol = symbol;
    }

    public static @Nullable Operator withSymbol(String symbol) {
        for (Operator operator : values()) {
            if (operator.symbol.equals(symbol)) {
                return operator;
            }
        }
        return null;
    }

    public String symbol() {
        return symbol;
    }

    /** The operator that De Morgan's laws or a negated comparison turn this into; null if there is none. */
    public @Nullable Operator negated() {
        return switch (this) {
            case AND -> OR;
            case OR -> AND;
            case EQUAL -> NOT_EQUAL;
            case NOT_EQUAL -> EQUAL;
            case LESS -> AT_LEAST;
            case AT_MOST -> GREATER;
            case GREATER -> AT_MOST;
            case AT_LEAST -> LESS;
            case NOT, IS_NULL, CASE -> null;
        };
    }
}
