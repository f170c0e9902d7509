package io.tapscope.offload.split;

import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.Origin;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a program can compute: integers, truth values and addresses, from the headers of an ordinary frame. */
public final class Abilities {
    private static final int LONGEST_LIST = 64;
    private static final Set<String> ON_NUMBERS = Set.of(
            "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<<", ">>", "abs", "int", "ullong", "bool", "High half");
    private static final Set<Origin> DERIVED = Set.of(
            Origin.Derived.TIME,
            Origin.Derived.WIRE_LENGTH,
            Origin.Derived.ETHERTYPE,
            Origin.Derived.IP_VERSION,
            Origin.Derived.PROTOCOL,
            Origin.Derived.TOTAL_LENGTH,
            Origin.Derived.HEADER_LENGTH,
            Origin.Derived.FRAGMENT_OFFSET,
            Origin.Derived.MORE_FRAGMENTS,
            Origin.Derived.TRANSPORT_KIND,
            Origin.Derived.DATA_LENGTH);

    private Abilities() {}

    static boolean canCompute(Expr expr) {
        return obstacle(expr) == null;
    }

    /** A part of the expression that needs the host; null if there is none. */
    static @Nullable Expr obstacle(Expr expr) {
        boolean isList = expr instanceof Expr.Call call && call.function().preparer() != null;
        for (Expr operand : isList ? expr.operands().subList(0, 1) : expr.operands()) {
            Expr found = obstacle(operand);
            if (found != null) {
                return found;
            }
        }
        boolean known = switch (expr) {
            case Expr.Constant _, Expr.Parameter _, Expr.Special _ -> true;
            case Expr.PacketField(Field field) ->
                !field.inner() && (field.origin() instanceof Origin.Located || DERIVED.contains(field.origin()));
            case Expr.Call call -> knows(call);
            default -> false;
        };
        return known && expr.type() != Type.FLOAT && expr.type() != Type.STRING ? null : expr;
    }

    /** A program can group by these names. It holds a number for each, which the host replaces. */
    public static boolean isName(Expr expr) {
        return expr instanceof Expr.PacketField(Field field)
                && (field.origin() == Origin.Derived.INTERFACE || field.origin() == Origin.Derived.DIRECTION);
    }

    static boolean canMerge(Merge merge, Type type) {
        return switch (merge) {
            case COUNT, NARROW_SUM, WIDE_SUM, AND, OR, XOR -> true;
            case MIN, MAX -> type.lanes() == 1;
            case FLOAT_SUM, EARLIEST, LATEST, OBJECT -> false;
        };
    }

    private static boolean knows(Expr.Call call) {
        String name = call.function().name();
        List<Expr> operands = call.operands();

        return switch (name) {
            case "non_temporal", "family" -> true;
            case "prefix", "IN" ->
                operands.size() <= 1 + LONGEST_LIST
                        && operands.stream()
                                .skip(1)
                                .allMatch(fixed -> fixed instanceof Expr.Constant constant && constant.value() != null);
            default ->
                ON_NUMBERS.contains(name)
                        && operands.stream().allMatch(operand -> operand.type().lanes() == 1);
        };
    }
}
