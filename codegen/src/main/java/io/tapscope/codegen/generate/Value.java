package io.tapscope.codegen.generate;

import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * A value in generated code, as Java operands. A float's lane is a double and any other a long; truth is 0 or 1.
 *
 * @param present 0 for NULL, in which case the lanes hold nothing of use
 * @param zeroIfNull whether the lanes of a NULL are known to be zero
 */
record Value(Type type, String present, List<String> lanes, boolean zeroIfNull) {
    static final String ALWAYS = "1L";

    Value(Type type, String present, List<String> lanes) {
        this(type, present, lanes, false);
    }

    static Value of(Type type, String present, String lane) {
        return new Value(type, present, List.of(lane));
    }

    static Value nothing(Type type) {
        return new Value(type, "0L", Collections.nCopies(type.lanes(), type == Type.FLOAT ? "0.0" : "0L"), true);
    }

    static String javaType(Type type) {
        return type == Type.FLOAT ? "double" : "long";
    }

    /** A lane of this type, from the long that stores it. */
    static String fromStored(Type type, String stored) {
        return type == Type.FLOAT ? "Double.longBitsToDouble(" + stored + ")" : stored;
    }

    static String allOf(List<String> truths) {
        List<String> open = new ArrayList<>(new LinkedHashSet<>(truths));
        open.remove(ALWAYS);
        return open.isEmpty() ? ALWAYS : open.size() == 1 ? open.getFirst() : "(" + String.join(" & ", open) + ")";
    }

    static String not(String truth) {
        return "(" + truth + " ^ 1L)";
    }

    /** The truth of a Java condition. */
    static String truthOf(String condition) {
        return "(" + condition + " ? 1L : 0L)";
    }

    /** A Java condition that is evaluated only if {@code present} is 1. */
    static String guarded(String present, String condition) {
        return present.equals(ALWAYS) ? condition : present + " != 0L && " + condition;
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
        return allOf(List.of(present, not(lane())));
    }

    /** A lane as the long that a row stores. Adding zero turns -0.0 into 0.0, so that equal keys are equal words. */
    String stored(int index) {
        String lane = lanes.get(index);
        String bits = type == Type.FLOAT ? "Double.doubleToRawLongBits(" + lane + " + 0.0)" : lane;
        return nullable() && !zeroIfNull ? "(" + bits + " & -" + present + ")" : bits;
    }
}
