package io.tapscope.codegen.plan;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.Fields;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Infers ordering properties. A column is ordered if it is a monotonic function of its packet's timestamp. That same
 * function, applied to a heartbeat's clock, bounds all values still to come, so a heartbeat needs only the one number.
 */
public final class Orderings {
    public static final Expr.Input CLOCK = new Expr.Input(0, WindowCode.CLOCK.column(0), null, false);

    private static final Set<String> KEEP_ORDER = Set.of("int", "ullong", "float", "floor", "ceil", "trunc", "round");

    private Orderings() {}

    /** The column at {@code index} of a stream in which it has these values, with all that is known about it. */
    public static Expr.Input column(int index, String name, Expr value) {
        Expr ofClock = ofClock(value);
        Ordering ordering = ofClock == null ? Ordering.NONE : direction(ofClock);
        boolean ordered = ordering != Ordering.NONE;
        boolean isWindow = ordered
                && Exprs.parts(value).stream()
                        .allMatch(part -> !(part instanceof Expr.PacketField)
                                && (!(part instanceof Expr.Input input) || input.isWindow()));
        return new Expr.Input(
                index, Facts.of(value).column(name, value.type(), ordering), ordered ? ofClock : null, isWindow);
    }

    /** The parameters that this function of the clock is monotonic only for if they are not negative. */
    public static List<Expr.Parameter> scales(Expr ofClock) {
        return Exprs.parts(ofClock).stream()
                .filter(part -> part instanceof Expr.Call call
                        && "*/".contains(call.function().name()))
                .flatMap(product -> product.operands().stream().filter(Orderings::isConstant))
                .flatMap(factor -> Exprs.parts(factor).stream())
                .filter(Expr.Parameter.class::isInstance)
                .map(Expr.Parameter.class::cast)
                .toList();
    }

    static Expr seconds() {
        return Expr.Call.of("/", CLOCK, Expr.Constant.of(1_000_000_000));
    }

    private static @Nullable Expr ofClock(Expr value) {
        for (Expr part : Exprs.parts(value)) {
            if (part.operands().isEmpty() && leafOfClock(part) == null) {
                return null;
            }
        }
        return Exprs.checkSize(Exprs.replaceLeaves(value, leaf -> requireNonNull(leafOfClock(leaf))));
    }

    private static @Nullable Expr leafOfClock(Expr leaf) {
        if (leaf instanceof Expr.PacketField packet) {
            return packet.field().equals(Fields.TIME)
                    ? seconds()
                    : packet.field().equals(Fields.TIMESTAMP) ? CLOCK : null;
        }
        return leaf instanceof Expr.Input input ? input.ofClock() : leaf instanceof Expr.RowNumber ? null : leaf;
    }

    private static Ordering direction(Expr expr) {
        if (!(expr instanceof Expr.Call call)
                || !call.operands().getFirst().type().isNumber()) {
            return expr instanceof Expr.Input ? Ordering.INCREASING : Ordering.NONE;
        }
        String name = call.function().name();
        Expr left = call.operands().getFirst();
        Expr right = call.operands().getLast();
        if (call.operands().size() == 1) {
            boolean keeps = KEEP_ORDER.contains(name) || name.equals("+");
            return name.equals("-") ? direction(left).reversed() : keeps ? direction(left) : Ordering.NONE;
        }
        return switch (name) {
            case "+" -> sum(left, direction(left), right, direction(right));
            case "-" ->
                roundsDown(left, right)
                        ? direction(left)
                        : sum(left, direction(left), right, direction(right).reversed());
            case "*" -> isConstant(left) ? scaled(right, left) : scaled(left, right);
            case "/" -> scaled(left, right);
            case "<<", ">>" -> isConstant(right) ? direction(left) : Ordering.NONE;
            default -> Ordering.NONE;
        };
    }

    private static Ordering sum(Expr left, Ordering leftOrder, Expr right, Ordering rightOrder) {
        return isConstant(left) ? rightOrder : isConstant(right) || leftOrder == rightOrder ? leftOrder : Ordering.NONE;
    }

    /** {@code time - time % 60}. */
    private static boolean roundsDown(Expr left, Expr right) {
        return right instanceof Expr.Call call
                && call.function().name().equals("%")
                && call.type() != Type.FLOAT
                && call.operands().getFirst().equals(left)
                && isConstant(call.operands().getLast());
    }

    private static Ordering scaled(Expr value, Expr factor) {
        int sign = sign(factor);
        return sign > 0 ? direction(value) : sign < 0 ? direction(value).reversed() : Ordering.NONE;
    }

    /** 0 if it is unknown. A parameter counts as positive: see {@link #scales}. */
    private static int sign(Expr factor) {
        if (factor instanceof Expr.Constant constant && constant.value() instanceof Number number) {
            return constant.type() == Type.ULLONG ? 1 : (int) Math.signum(number.doubleValue());
        }
        if (!(factor instanceof Expr.Call call)
                || !call.operands().getFirst().type().isNumber()) {
            return factor instanceof Expr.Parameter ? 1 : 0;
        }
        int left = sign(call.operands().getFirst());
        int right = sign(call.operands().getLast());
        return switch (call.function().name()) {
            case "*", "/" -> left * right;
            case "+" -> left == right ? left : 0;
            case "<<" -> right == 0 ? 0 : left;
            case "-" -> call.operands().size() == 1 ? -left : 0;
            default ->
                call.operands().size() == 1
                                && KEEP_ORDER.contains(call.function().name())
                        ? left
                        : 0;
        };
    }

    private static boolean isConstant(Expr expr) {
        return Exprs.parts(expr).stream().noneMatch(Expr.Input.class::isInstance);
    }
}
