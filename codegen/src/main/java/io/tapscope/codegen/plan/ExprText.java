package io.tapscope.codegen.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import io.tapscope.registry.type.ValueText;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Prints expressions for people, much as GSQL would spell them. */
public final class ExprText {
    private static final int MOST_LISTED = 8;

    private ExprText() {}

    public static String of(Expr expr) {
        return switch (expr) {
            case Expr.Constant constant -> literal(constant);
            case Expr.Parameter parameter -> "$" + parameter.name();
            case Expr.Input input -> input.name();
            case Expr.PacketField packet -> packet.field().name();
            case Expr.Stored stored ->
                stored.address() instanceof Expr.PacketField
                        ? stored.column().name()
                        : operand(stored.address()) + "." + stored.column().name();
            case Expr.RowNumber _ -> "row_number";
            case Expr.Call call -> call(call.function().name(), call.operands());
            case Expr.Special special -> special(special);
        };
    }

    private static String special(Expr.Special special) {
        List<Expr> operands = special.operands();
        return switch (special.operator()) {
            case NOT -> "NOT " + operand(operands.getFirst());
            case IS_NULL -> operand(operands.getFirst()) + " IS NULL";
            case CASE ->
                IntStream.range(0, operands.size() / 2)
                        .mapToObj(i -> " WHEN " + of(operands.get(2 * i)) + " THEN " + of(operands.get(2 * i + 1)))
                        .collect(joining("", "CASE", " ELSE " + of(operands.getLast()) + " END"));
            default -> infix(special.operator().symbol(), operands);
        };
    }

    private static String call(String name, List<Expr> operands) {
        if (name.equals("IN")) {
            return operand(operands.getFirst()) + " IN " + list(operands.subList(1, operands.size()));
        }
        if (!isOperator(name)) {
            return (name.contains("'") ? name : name.toLowerCase(Locale.ROOT).replace(' ', '_')) + list(operands);
        }
        return operands.size() == 1 ? name + operand(operands.getFirst()) : infix(name, operands);
    }

    private static String infix(String symbol, List<Expr> operands) {
        return operands.stream().map(ExprText::operand).collect(joining(" " + symbol + " "));
    }

    private static String list(List<Expr> items) {
        return items.stream()
                .limit(MOST_LISTED)
                .map(ExprText::of)
                .collect(joining(", ", "(", items.size() > MOST_LISTED ? ", ...)" : ")"));
    }

    private static String operand(Expr expr) {
        boolean loose = expr instanceof Expr.Special
                || (expr instanceof Expr.Call call && isOperator(call.function().name()));
        return loose ? "(" + of(expr) + ")" : of(expr);
    }

    private static boolean isOperator(String name) {
        return name.equals(name.toUpperCase(Locale.ROOT));
    }

    private static String literal(Expr.Constant constant) {
        Object value = constant.value();
        if (value instanceof String bytes) {
            return bytes.chars().allMatch(c -> c >= ' ' && c <= '~')
                    ? "'" + bytes.replace("'", "''") + "'"
                    : "X'" + HexFormat.of().formatHex(bytes.getBytes(ISO_8859_1)) + "'";
        }
        if (value instanceof Long lane) {
            String plain = ValueText.toString(constant.type(), lane);
            return constant.type() == Type.MAC ? "'" + plain + "'" : plain;
        }
        return value == null ? "NULL" : value instanceof IpAddress ? "'" + value + "'" : value.toString();
    }
}
