package io.tapscope.codegen.plan;

import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What is certain about an expression's values. Known ranges let rows pack tightly and let arithmetic go unchecked. The
 * range holds for the types whose lane is a signed integer; for the others it is that of a long.
 */
public record Facts(boolean nullable, long lowest, long highest) {
    public static Facts of(Expr expr) {
        return switch (expr) {
            case Expr.Constant constant ->
                constant.value() instanceof Long number && constant.type() != Type.ULLONG
                        ? new Facts(false, number, number)
                        : constant.value() == null ? new Facts(true, 0, 0) : any(false);
            case Expr.Parameter parameter ->
                new Facts(
                        false,
                        parameter.declared().lowest(),
                        parameter.declared().highest());
            case Expr.Input input -> of(input.column());
            case Expr.PacketField packet -> of(packet.field().column());
            case Expr.Stored stored -> of(stored.column());
            case Expr.RowNumber _ -> new Facts(false, 0, Long.MAX_VALUE);
            case Expr.Call call -> of(call);
            case Expr.Special special -> of(special);
        };
    }

    /** Whether this integer operation is sure to give a result, so that Java's own operator can stand for it. */
    public static boolean cannotFail(Expr.Call call) {
        return arithmetic(call, call.operands().stream().map(Facts::of).toList()) != null;
    }

    public Facts union(Facts other) {
        return new Facts(nullable || other.nullable, Math.min(lowest, other.lowest), Math.max(highest, other.highest));
    }

    public Column column(String name, Type type, Ordering ordering) {
        int bits = switch (type) {
            case BOOL -> 1;
            case MAC -> 48;
            case INT -> lowest < 0 ? Long.SIZE : Long.SIZE - Long.numberOfLeadingZeros(highest | 1);
            case ULLONG, FLOAT, IP, STRING -> Long.SIZE;
        };
        return new Column(name, type, nullable, bits, ordering);
    }

    private static Facts any(boolean nullable) {
        return new Facts(nullable, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private static Facts of(Column column) {
        return column.bits() == Long.SIZE
                ? any(column.nullable())
                : new Facts(column.nullable(), 0, (1L << column.bits()) - 1);
    }

    private static Facts of(Expr.Special special) {
        List<Expr> operands = special.operands();
        if (special.operator() == Operator.CASE) {
            Facts facts = of(operands.getLast());
            for (int i = 1; i < operands.size(); i += 2) {
                facts = facts.union(of(operands.get(i)));
            }
            return facts;
        }
        boolean nullable =
                special.operator() != Operator.IS_NULL && operands.stream().anyMatch(operand -> of(operand).nullable);
        return new Facts(nullable, 0, 1);
    }

    private static Facts of(Expr.Call call) {
        List<Facts> operands = call.operands().stream().map(Facts::of).toList();
        boolean nullable = operands.stream().anyMatch(Facts::nullable);
        Facts exact = arithmetic(call, operands);
        if (exact != null) {
            return new Facts(nullable, exact.lowest, exact.highest);
        }
        nullable |= call.function().canGiveNull();
        if (call.type() != Type.INT) {
            return any(nullable);
        }
        Facts first = operands.getFirst();
        Facts last = operands.getLast();
        Type argument = call.operands().getFirst().type();
        return switch (call.function().name()) {
            case "int", "non_temporal" ->
                argument == Type.BOOL ? new Facts(nullable, 0, 1) : argument == Type.INT ? first : any(nullable);
            case "&" ->
                first.lowest >= 0 || last.lowest >= 0
                        ? new Facts(nullable, 0, (first.lowest >= 0 ? first : last).highest)
                        : any(nullable);
            case "/" -> first.lowest >= 0 && last.lowest >= 0 ? new Facts(nullable, 0, first.highest) : any(nullable);
            case "Narrow sum", "abs" -> new Facts(nullable, 0, Long.MAX_VALUE);
            case "length", "strpos", "byte_at" -> new Facts(nullable, 0, Integer.MAX_VALUE);
            default -> any(nullable);
        };
    }

    /** The range of a binary integer operation; null if it is not one, or might overflow or divide by zero. */
    private static @Nullable Facts arithmetic(Expr.Call call, List<Facts> operands) {
        if (call.type() != Type.INT || operands.size() != 2) {
            return null;
        }
        Facts a = operands.getFirst();
        Facts b = operands.getLast();
        boolean shiftFits = b.lowest >= 0 && b.highest < Long.SIZE - 1;
        try {
            return switch (call.function().name()) {
                case "+" -> corners(a, b, Math::addExact);
                case "-" -> corners(a, b, Math::subtractExact);
                case "*" -> corners(a, b, Math::multiplyExact);
                case "/" -> b.lowest > 0 ? corners(a, b, (x, y) -> x / y) : null;
                case "%" -> b.lowest > 0 ? new Facts(false, a.lowest < 0 ? 1 - b.highest : 0, b.highest - 1) : null;
                case "<<" -> shiftFits ? corners(a, b, (x, y) -> Math.multiplyExact(x, 1L << y)) : null;
                case ">>" -> shiftFits ? corners(a, b, (x, y) -> x >> y) : null;
                default -> null;
            };
        } catch (ArithmeticException mightOverflow) {
            return null;
        }
    }

    /** For an operation that is monotonic in each operand. */
    private static Facts corners(Facts a, Facts b, LongBinaryOperator operation) {
        long[] results = {
            operation.applyAsLong(a.lowest, b.lowest), operation.applyAsLong(a.lowest, b.highest),
            operation.applyAsLong(a.highest, b.lowest), operation.applyAsLong(a.highest, b.highest)
        };
        Arrays.sort(results);
        return new Facts(false, results[0], results[3]);
    }
}
