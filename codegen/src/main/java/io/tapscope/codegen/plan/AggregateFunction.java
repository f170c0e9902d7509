package io.tapscope.codegen.plan;

import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one table of aggregates. Each says what state a single row has, how states {@link Merge}, and what a finished
 * state means. Updating is merging with one row's state, so every level of a split query runs the same code.
 */
public enum AggregateFunction {
    COUNT("count"),
    SUM("sum"),
    AVG("avg"),
    MIN("min"),
    MAX("max"),
    FIRST("first"),
    LAST("last"),
    AND("and_aggr", "bit_and", "bool_and"),
    OR("or_aggr", "bit_or", "bool_or"),
    XOR("xor_aggr", "bit_xor");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> names;

    AggregateFunction(String... names) {
        this.names = List.of(names);
    }

    public static @Nullable AggregateFunction named(String name) {
        for (AggregateFunction function : values()) {
            if (function.names.contains(name)) {
                return function;
            }
        }
        return null;
    }

    public List<String> names() {
        return names;
    }

    /** Null if it does not take this type. */
    public @Nullable Type resultType(Type argument) {
        return switch (this) {
            case COUNT -> Type.INT;
            case SUM -> !argument.isNumber() ? null : argument == Type.BOOL ? Type.INT : argument;
            case AVG -> argument.isNumber() ? Type.FLOAT : null;
            case MIN, MAX, FIRST, LAST -> argument;
            case AND, OR, XOR -> argument.isInteger() ? argument : null;
        };
    }

    public boolean dependsOnOrder() {
        return this == FIRST || this == LAST;
    }

    /** Whether repeating a value changes the result, so that DISTINCT matters. */
    public boolean countsRepeats() {
        return this == COUNT || this == SUM || this == AVG || this == XOR;
    }

    /** The states of one row, which has this argument and this place in its stream. */
    public List<State> states(Expr argument, List<Expr> place) {
        return switch (this) {
            case COUNT -> List.of(count(argument));
            case SUM -> List.of(sum(argument));
            case AVG -> List.of(sum(argument), count(argument));
            case MIN -> List.of(new State(Merge.MIN, List.of(argument)));
            case MAX -> List.of(new State(Merge.MAX, List.of(argument)));
            case AND -> List.of(new State(Merge.AND, List.of(argument)));
            case OR -> List.of(new State(Merge.OR, List.of(argument)));
            case XOR -> List.of(new State(Merge.XOR, List.of(argument)));
            case FIRST, LAST ->
                List.of(new State(
                        this == FIRST ? Merge.EARLIEST : Merge.LATEST,
                        Stream.concat(Stream.of(argument), place.stream()).toList()));
        };
    }

    /** The result, from the merged states. */
    public Expr finish(List<State> states) {
        State state = states.getFirst();
        Expr first = state.columns().getFirst();
        if (this == AVG) {
            Expr total = state.merge() == Merge.WIDE_SUM
                    ? Expr.Call.of("Wide float", first, state.columns().getLast())
                    : Expr.Call.of("float", SUM.finish(states));
            return Expr.Call.of(
                    "/", total, Expr.Call.of("float", states.getLast().columns().getFirst()));
        }
        return switch (state.merge()) {
            case NARROW_SUM -> Expr.Call.of("Narrow sum", first);
            case WIDE_SUM -> Expr.Call.of("Wide sum", first, state.columns().getLast());
            case FLOAT_SUM -> Expr.Call.of("Finite", first);
            default -> first;
        };
    }

    private static State count(Expr argument) {
        Expr one = Facts.of(argument).nullable() ? Expr.Call.of("int", Exprs.isNotNull(argument)) : Expr.Constant.of(1);
        return new State(Merge.COUNT, List.of(one));
    }

    private static State sum(Expr argument) {
        Expr number = argument.type() == Type.BOOL ? Expr.Call.of("int", argument) : argument;
        if (number.type() == Type.FLOAT) {
            return new State(Merge.FLOAT_SUM, List.of(number));
        }
        Facts facts = Facts.of(number);
        return number.type() == Type.INT && facts.lowest() >= 0 && facts.highest() >>> 32 == 0
                ? new State(Merge.NARROW_SUM, List.of(number))
                : new State(Merge.WIDE_SUM, List.of(number, Expr.Call.of("High half", number)));
    }
}
