package io.tapscope.codegen.share;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.Field;
import io.tapscope.codegen.function.ValueSet;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values of one field for which a condition holds. A value is a number: NULL is -1, and an address is its three
 * lanes side by side.
 *
 * @param edges in order; membership starts at the first, ends before the second, and so on
 */
public record Ranges(List<BigInteger> edges) {
    public static final BigInteger NULL = BigInteger.ONE.negate();
    private static final Ranges NONE = new Ranges(List.of());
    private static final Ranges PRESENT = new Ranges(List.of(BigInteger.ZERO));

    /** The field, if the condition only compares one with literals and parameters; otherwise null. */
    static @Nullable Field fieldOf(Expr condition) {
        List<Expr> operands = condition.operands();
        if (condition instanceof Expr.Special special
                && (special.operator() == Operator.AND || special.operator() == Operator.OR)) {
            Field field = fieldOf(operands.getFirst());
            return operands.stream().allMatch(operand -> Objects.equals(fieldOf(operand), field)) ? field : null;
        }
        Expr test = isNegation(condition) ? operands.getFirst() : condition;
        boolean compares = test instanceof Expr.Special special
                ? special.operator() == Operator.IS_NULL || isComparison(special.operator())
                : test instanceof Expr.Call call && call.function().name().equals("IN");
        List<Expr> varying = compares
                ? test.operands().stream().filter(operand -> !isFixed(operand)).toList()
                : List.of(test);
        return varying.size() == 1
                        && varying.getFirst() instanceof Expr.PacketField packet
                        && List.of(Type.BOOL, Type.INT, Type.MAC, Type.IP).contains(packet.type())
                        && (test instanceof Expr.Call
                                || test.operands().stream().allMatch(operand -> operand.type() == packet.type()))
                ? packet.field()
                : null;
    }

    /** For a condition that has a {@link #fieldOf field}, given the values of its literals and parameters. */
    public static Ranges of(Expr condition, Function<Expr, Object> values) {
        List<Expr> operands = condition.operands();
        if (condition instanceof Expr.Call in) {
            return ofSet(in, values);
        }
        if (!(condition instanceof Expr.Special special)) {
            return new Ranges(List.of(BigInteger.ONE));
        }
        return switch (special.operator()) {
            case AND, OR ->
                operands.stream()
                        .map(operand -> of(operand, values))
                        .reduce((a, b) -> a.combine(
                                b, special.operator() == Operator.AND ? Boolean::logicalAnd : Boolean::logicalOr))
                        .orElseThrow();
            case NOT -> PRESENT.without(of(operands.getFirst(), values));
            case IS_NULL -> new Ranges(List.of(NULL, BigInteger.ZERO));
            default -> {
                boolean mirrored = isFixed(operands.getFirst());
                yield compared(special.operator(), mirrored, numberOf(values.apply(operands.get(mirrored ? 0 : 1))));
            }
        };
    }

    public static BigInteger numberOf(Object value) {
        return value instanceof IpAddress address
                ? new BigInteger(ByteBuffer.allocate(3 * Long.BYTES)
                        .putLong(address.family())
                        .putLong(address.high())
                        .putLong(address.low())
                        .array())
                : BigInteger.valueOf((Long) value);
    }

    private Ranges without(Ranges other) {
        return combine(other, (own, theirs) -> own && !theirs);
    }

    private Ranges combine(Ranges other, BiPredicate<Boolean, Boolean> rule) {
        List<BigInteger> combined = new ArrayList<>();
        for (BigInteger edge : new TreeSet<>(Exprs.concat(edges, other.edges))) {
            if (rule.test(contains(edge), other.contains(edge)) != (combined.size() % 2 == 1)) {
                combined.add(edge);
            }
        }
        return new Ranges(combined);
    }

    private boolean contains(BigInteger value) {
        int found = Collections.binarySearch(edges, value);
        return (found >= 0 ? found + 1 : -found - 1) % 2 == 1;
    }

    /** If it is {@code mirrored}, the constant stands on the left. */
    private static Ranges compared(Operator operator, boolean mirrored, BigInteger constant) {
        boolean less = operator == Operator.LESS || operator == Operator.AT_MOST || operator == Operator.NOT_EQUAL;
        boolean greater =
                operator == Operator.GREATER || operator == Operator.AT_LEAST || operator == Operator.NOT_EQUAL;
        boolean equal = operator == Operator.EQUAL || operator == Operator.AT_MOST || operator == Operator.AT_LEAST;
        Ranges from = new Ranges(List.of(constant));
        Ranges beyond = new Ranges(List.of(constant.add(BigInteger.ONE)));
        return Stream.of(
                        (mirrored ? greater : less) ? PRESENT.without(from) : NONE,
                        equal ? from.without(beyond) : NONE,
                        (mirrored ? less : greater) ? beyond : NONE)
                .reduce(NONE, (a, b) -> a.combine(b, Boolean::logicalOr))
                .combine(PRESENT, Boolean::logicalAnd);
    }

    private static Ranges ofSet(Expr.Call in, Function<Expr, Object> values) {
        ValueSet set = (ValueSet) requireNonNull(in.function().preparer())
                .prepare(in.operands().stream().skip(1).map(values).toList());
        boolean ofAddresses = in.operands().getFirst().type() == Type.IP;
        List<BigInteger> edges = new ArrayList<>();
        for (ValueSet.Range range : set.ranges()) {
            BigInteger first =
                    numberOf(ofAddresses ? range.first() : range.first().low());
            if (first.signum() >= 0) {
                // Ranges that touch become one.
                if (edges.isEmpty() || !edges.getLast().equals(first)) {
                    edges.add(first);
                } else {
                    edges.removeLast();
                }
                edges.add(numberOf(ofAddresses ? range.last() : range.last().low())
                        .add(BigInteger.ONE));
            }
        }
        return new Ranges(edges);
    }

    private static boolean isNegation(Expr condition) {
        return condition instanceof Expr.Special special && special.operator() == Operator.NOT;
    }

    private static boolean isComparison(Operator operator) {
        return operator.compareTo(Operator.EQUAL) >= 0;
    }

    private static boolean isFixed(Expr operand) {
        return operand instanceof Expr.Parameter
                || (operand instanceof Expr.Constant constant && constant.value() != null);
    }
}
