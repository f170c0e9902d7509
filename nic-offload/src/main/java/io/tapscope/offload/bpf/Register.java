package io.tapscope.offload.bpf;

/** A helper takes its arguments in R1 to R5, spoils them, and gives its result in R0. */
public enum Register implements Operand {
    R0,
    R1,
    R2,
    R3,
    R4,
    R5,
    R6,
    R7,
    R8,
    R9;

    @SuppressWarnings("EnumOrdinal") // The instruction set numbers them in this order.
    int number() {
        return ordinal();
    }

    public Word at(int offset) {
        return new Word(this, offset);
    }
}
