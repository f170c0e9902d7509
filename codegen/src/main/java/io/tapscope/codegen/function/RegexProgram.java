package io.tapscope.codegen.function;

import com.google.re2j.Pattern;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The automaton that RE2/J compiled from a pattern. The library does not publish it, so it is read by reflection, and a
 * test compares its matches with the library's own.
 */
record RegexProgram(int start, List<Instruction> instructions) {
    // RE2/J's codes for what an assertion needs.
    static final int BEGIN_LINE = 0x01;
    static final int END_LINE = 0x02;
    static final int BEGIN_TEXT = 0x04;
    static final int END_TEXT = 0x08;
    static final int WORD_BOUNDARY = 0x10;
    static final int NO_WORD_BOUNDARY = 0x20;

    sealed interface Instruction {}

    /** Goes on at both places without reading, if the position has all that it {@code needs}. */
    record Branch(int needs, int next, int other) implements Instruction {}

    record Read(BitSet bytes, int next) implements Instruction {}

    record Accept() implements Instruction {}

    static RegexProgram of(Pattern pattern) {
        try {
            Object program = field(field(pattern, "re2"), "prog");
            Object[] compiled = (Object[]) field(program, "inst");
            List<Instruction> instructions = new ArrayList<>();
            for (int i = 0; i < (Integer) field(program, "instSize"); i++) {
                instructions.add(instruction(compiled[i]));
            }
            return new RegexProgram((Integer) field(program, "start"), instructions);
        } catch (ReflectiveOperationException changed) {
            throw new IllegalStateException("this version of RE2/J is not supported", changed);
        }
    }

    private static Instruction instruction(Object compiled) throws ReflectiveOperationException {
        int next = (Integer) field(compiled, "out");
        int argument = (Integer) field(compiled, "arg");
        return switch ((Integer) field(compiled, "op")) {
            case 1, 2 -> new Branch(0, next, argument); // ALT, ALT_MATCH
            case 3, 7 -> new Branch(0, next, next); // CAPTURE, NOP
            case 4 -> new Branch(argument, next, next); // EMPTY_WIDTH
            case 5 -> new Read(new BitSet(), next); // FAIL
            case 6 -> new Accept();
            default -> new Read(bytesOf(compiled), next);
        };
    }

    private static BitSet bytesOf(Object compiled) throws ReflectiveOperationException {
        Method matches = compiled.getClass().getDeclaredMethod("matchRune", int.class);
        matches.setAccessible(true);
        BitSet bytes = new BitSet();
        for (int value = 0; value <= 0xff; value++) {
            bytes.set(value, (Boolean) matches.invoke(compiled, value));
        }
        return bytes;
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        var field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
