package io.tapscope.offload.bpf;

/** A 64-bit value that an instruction can take. */
public sealed interface Operand permits Register, Operand.Literal, Operand.Word {
    static Literal of(long value) {
        return new Literal(value);
    }

    record Literal(long value) implements Operand {}

    /** The word of memory at an offset from a register. */
    record Word(Register base, int offset) implements Operand {
        public Word plus(int bytes) {
            return new Word(base, offset + bytes);
        }
    }
}
