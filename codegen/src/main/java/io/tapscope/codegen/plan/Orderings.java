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
 * Infers ordering properties. A column follows the clock if it is a monotonic function of its packet's timestamp, or
 * lies within a band of one. That function, applied to a heartbeat's clock, bounds all values still to come, so a
 * heartbeat needs only the one number.
 */
public final class Orderings {
    public static final Expr.Input CLOCK = new Expr.Input(0, WindowCode.CLOCK.column(0), null, false);

    private static final Set<String> KEEP_ORDER = Set.of("int", "ullong", "float", "floor", "ceil", "trunc", "round");

    private Orderings() {}

    /** The column at {@code index} of a stream in which it has these values, with all that is known about it. */
    public static Expr.Input column(int index, String name, Expr value) {
        Ordering ordering = of(value);
        Expr ofClock = ordering.isOrdered() ? ofClock(value) : null;
        boolean isWindow = ofClock != null
                && Exprs.parts(value).stream()
                        .allMatch(part -> !(part instanceof Expr.PacketField)
                                && (!(part instanceof Expr.Input input) || input.isWindow()));
        return new Expr.Input(index, Facts.of(value).column(name, value.type(), ordering), ofClock, isWindow);
    }

    /** Null unless heartbeats bound the value. */
    public static @Nullable Expr bound(Expr value) {
        return of(value).isOrdered() ? ofClock(value) : null;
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

    public static boolean isConstant(Expr expr) {
        return Exprs.parts(expr).stream().allMatch(part -> switch (part) {
            case Expr.Constant _, Expr.Parameter _, Expr.Special _ -> true;
            case Expr.Call call ->
                call.function().preparer() == null && !call.function().isStateful();
            default -> false;
        });
    }

    public static Ordering of(Expr expr) {
        if (!(expr instanceof Expr.Call call)
                || !call.operands().getFirst().type().isNumber()) {
            return expr instanceof Expr.Input input
                    ? input.ordering()
                    : expr instanceof Expr.PacketField packet
                            ? packet.field().column().ordering()
                            : Ordering.NONE;
        }
        String name = call.function().name();
        Expr left = call.operands().getFirst();
        Expr right = call.operands().getLast();
        if (call.operands().size() == 1) {
            Ordering operand =
                    name.equals("-") || name.equals("+") || KEEP_ORDER.contains(name) ? of(left) : Ordering.NONE;
            boolean rounds = left.type() == Type.FLOAT || call.type() == Type.FLOAT;
            return name.equals("-") ? operand.reversed() : rounds ? coarser(operand, 1) : operand;
        }
        Ordering ordering = switch (name) {
            case "+" -> sum(left, of(left), right, of(right));
            case "-" ->
                roundsDown(left, right)
                        ? scaled(
                                coarser(of(left), valueOf(right.operands().getLast())),
                                right.operands().getLast(),
                                1)
                        : sum(left, of(left), right, of(right).reversed());
            case "*" -> isConstant(left) ? scaled(of(right), left, sign(left)) : scaled(of(left), right, sign(right));
            case "/" -> turned(coarser(of(left), Math.abs(valueOf(right))), sign(right));
            case "<<" -> isConstant(right) ? widened(of(left), Math.pow(2, valueOf(right))) : Ordering.NONE;
            case ">>" -> isConstant(right) ? coarser(of(left), Math.pow(2, valueOf(right))) : Ordering.NONE;
            default -> Ordering.NONE;
        };
        return call.type() == Type.FLOAT ? ordering.withStrict(false) : ordering;
    }

    /** About what an expression of literals comes to; NaN for any other. */
    public static double valueOf(Expr expr) {
        return Exprs.parts(expr).contains(CLOCK) ? Double.NaN : at(expr, 0);
    }

    /** About how much a function of the clock grows in a nanosecond; NaN if that is unknown. */
    public static double slope(Expr ofClock) {
        return (at(ofClock, 1e18) - at(ofClock, 0)) / 1e18;
    }

    public static Expr seconds() {
        return Expr.Call.of("/", CLOCK, Expr.Constant.of(1_000_000_000));
    }

    static double at(Expr expr, double clock) {
        if (!(expr instanceof Expr.Call call)) {
            return expr instanceof Expr.Constant constant && constant.value() instanceof Number number
                    ? number.doubleValue()
                    : expr.equals(CLOCK) ? clock : Double.NaN;
        }
        double left = at(call.operands().getFirst(), clock);
        double right = call.operands().size() == 2 ? at(call.operands().getLast(), clock) : 0;
        return switch (call.function().name()) {
            case "+" -> left + right;
            case "-" -> call.operands().size() == 1 ? -left : left - right;
            case "*" -> left * right;
            case "/" -> left / right;
            case "%" -> Double.isNaN(right) ? right : 0;
            case "<<" -> left * Math.pow(2, right);
            case ">>" -> left / Math.pow(2, right);
            default -> KEEP_ORDER.contains(call.function().name()) ? left : Double.NaN;
        };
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

    private static Ordering sum(Expr left, Ordering a, Expr right, Ordering b) {
        if (isConstant(left) || isConstant(right)) {
            return isConstant(left) ? b : a;
        }
        boolean agree = a.direction() == b.direction()
                && (a.group().isEmpty() || b.group().isEmpty() || a.group().equals(b.group()));
        return agree
                ? a.withBand(a.band() + b.band())
                        .withStrict(a.strict() || b.strict())
                        .inGroup(a.group().isEmpty() ? b.group() : a.group())
                : Ordering.NONE;
    }

    /** {@code time - time % 60}. */
    private static boolean roundsDown(Expr left, Expr right) {
        return right instanceof Expr.Call call
                && call.function().name().equals("%")
                && call.type() != Type.FLOAT
                && call.operands().getFirst().equals(left)
                && isConstant(call.operands().getLast());
    }

    private static Ordering scaled(Ordering value, Expr factor, int sign) {
        double size = Math.abs(valueOf(factor));
        return turned(widened(value, size), sign).withStrict(value.strict() && size >= 1);
    }

    private static Ordering turned(Ordering value, int sign) {
        return sign > 0 ? value : sign < 0 ? value.reversed() : Ordering.NONE;
    }

    private static Ordering widened(Ordering value, double factor) {
        return value.band() == 0
                ? value
                : value.withBand(factor > 0 ? value.band() * factor : Double.POSITIVE_INFINITY);
    }

    private static Ordering coarser(Ordering value, double divisor) {
        Ordering narrowed = widened(value, 1 / divisor);
        return narrowed.withBand(Math.ceil(narrowed.band())).withStrict(false);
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
}
