package io.tapscope.codegen.generate;

import io.tapscope.codegen.plan.Operator;
import io.tapscope.registry.type.Type;
import java.util.StringJoiner;

/** Source that compares two values, neither of them NULL, and gives 0 or 1. The types are equal, or int and ullong. */
final class Comparisons {
    private Comparisons() {}

    static String of(Operator operator, Value left, Value right) {
        return switch (operator) {
            case EQUAL -> equal(left, right);
            case NOT_EQUAL -> Value.not(equal(left, right));
            case LESS -> less(left, right);
            case GREATER -> less(right, left);
            case AT_LEAST -> Value.not(less(left, right));
            case AT_MOST -> Value.not(less(right, left));
            default -> throw new IllegalArgumentException(operator + " is no comparison");
        };
    }

    private static String equal(Value a, Value b) {
        if (a.type() == Type.FLOAT) {
            return Value.truthOf(a.lane() + " == " + b.lane());
        }
        if (a.type() == Type.STRING) {
            return Value.truthOf(a.lanes().getLast() + " == " + b.lanes().getLast() + " && "
                    + call("Memory.compare", a, b) + " == 0");
        }
        StringJoiner differences = new StringJoiner(" | ", "Bits.isZero(", ")");
        for (int lane = 0; lane < a.lanes().size(); lane++) {
            differences.add(a.lanes().get(lane) + " ^ " + b.lanes().get(lane));
        }
        // An int and a ullong with the same bits differ if the top one is set.
        return (a.type() == b.type() ? differences : differences.add(a.lane() + " >> 63")).toString();
    }

    private static String less(Value a, Value b) {
        if (a.type() != b.type()) {
            return Value.truthOf(
                    a.type() == Type.INT
                            ? call("Arithmetic.compareMixed", a, b) + " < 0"
                            : call("Arithmetic.compareMixed", b, a) + " > 0");
        }
        return switch (a.type()) {
            case BOOL, INT, MAC -> call("Bits.less", a, b);
            case FLOAT -> Value.truthOf(a.lane() + " < " + b.lane());
            case ULLONG -> Value.truthOf(call("Long.compareUnsigned", a, b) + " < 0");
            case STRING -> Value.truthOf(call("Memory.compare", a, b) + " < 0");
            case IP -> Value.truthOf(call("Addresses.compare", a, b) + " < 0");
        };
    }

    private static String call(String method, Value a, Value b) {
        return method + "(" + a.arguments() + ", " + b.arguments() + ")";
    }
}
