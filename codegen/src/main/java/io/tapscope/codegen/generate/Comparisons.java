package io.tapscope.codegen.generate;

import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.plan.Operator;
import io.tapscope.registry.type.Type;
import java.util.stream.IntStream;

/** Source that compares two values, neither of them NULL. */
final class Comparisons {
    private Comparisons() {}

    /** The types are the same, or are int and ullong. */
    static String of(Operator operator, Value left, Value right) {
        String java = " " + (operator == Operator.EQUAL ? "==" : operator == Operator.NOT_EQUAL ? "!=" : operator.symbol()) + " ";
        String both = "(" + left.arguments() + ", " + right.arguments() + ")";
        if (left.type() != right.type()) {
            return left.type() == Type.INT
                    ? "Arithmetic.compareMixed" + both + java + "0"
                    : "0" + java + "Arithmetic.compareMixed(" + right.lane() + ", " + left.lane() + ")";
        }
        boolean equality = operator == Operator.EQUAL || operator == Operator.NOT_EQUAL;
        return switch (left.type()) {
            case INT, MAC, FLOAT -> left.lane() + java + right.lane();
            case BOOL -> "Boolean.compare" + both + java + "0";
            case ULLONG -> "Long.compareUnsigned" + both + java + "0";
            case STRING -> "Memory.compare" + both + java + "0";
            case IP -> equality
                    ? IntStream.range(0, Type.IP.lanes())
                            .mapToObj(lane -> left.lanes().get(lane) + " ^ " + right.lanes().get(lane))
                            .collect(joining(" | ", "(", ")" + java + "0L"))
                    : "Addresses.compare" + both + java + "0";
        };
    }
}
