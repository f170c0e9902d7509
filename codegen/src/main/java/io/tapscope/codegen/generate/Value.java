package io.tapscope.codegen.generate;

import io.tapscope.registry.type.Type;
import java.util.Collections;
import java.util.List;

/**
 * A value in generated code, as Java operands. A bool's lane is a boolean, a float's a double, and any other a long.
 *
 * @param present false for NULL, in which case the lanes hold nothing of use
 */
record Value(Type type, String present, List<String> lanes) {
    static final String ALWAYS = "true";

    static Value of(Type type, String present, String lane) {
        return new Value(type, present, List.of(lane));
    }

    static Value nothing(Type type) {
        String zero = type == Type.BOOL ? "false" : type == Type.FLOAT ? "0.0" : "0L";
        return new Value(type, "false", Collections.nCopies(type.lanes(), zero));
    }

    static String javaType(Type type) {
        return type == Type.BOOL ? "boolean" : type == Type.FLOAT ? "double" : "long";
    }

    /** A lane of this type, from the long that stores it. */
    static String fromStored(Type type, String stored) {
        return type == Type.BOOL
                ? "(" + stored + " != 0L)"
                : type == Type.FLOAT ? "Double.longBitsToDouble(" + stored + ")" : stored;
    }

    /** Without a branch, which the data would often mispredict. */
    static String allOf(List<String> conditions) {
        List<String> open = conditions.stream().filter(condition -> !condition.equals(ALWAYS)).distinct().toList();
        return open.isEmpty() ? ALWAYS : open.size() == 1 ? open.getFirst() : "(" + String.join(" & ", open) + ")";
    }

    boolean nullable() {
        return !present.equals(ALWAYS);
    }

    String lane() {
        return lanes.getFirst();
    }

    String arguments() {
        return String.join(", ", lanes);
    }

    String isTrue() {
        return allOf(List.of(present, lane()));
    }

    String isFalse() {
        return allOf(List.of(present, "!" + lane()));
    }

    /** A lane as the long that a row stores. Adding zero turns -0.0 into 0.0, so that equal keys are equal words. */
    String stored(int index) {
        String lane = lanes.get(index);
        if (type == Type.BOOL) {
            return "(" + isTrue() + " ? 1L : 0L)";
        }
        String bits = type == Type.FLOAT ? "Double.doubleToRawLongBits(" + lane + " + 0.0)" : lane;
        return nullable() ? "(" + present + " ? " + bits + " : 0L)" : bits;
    }
}
