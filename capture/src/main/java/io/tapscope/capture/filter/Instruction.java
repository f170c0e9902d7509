package io.tapscope.capture.filter;

/**
 * One instruction of classic BPF; see the kernel's Documentation/networking/filter.rst.
 *
 * @param ifTrue like {@code ifFalse}, how many instructions a conditional jump skips
 */
public record Instruction(int code, int ifTrue, int ifFalse, int constant) {
    public static final int LOAD_WORD = 0x20;
    public static final int LOAD_HALF = 0x28;
    public static final int LOAD_BYTE = 0x30;
    public static final int LOAD_LENGTH = 0x80;
    public static final int JUMP = 0x05;
    public static final int JUMP_IF_GREATER = 0x25;
    public static final int JUMP_IF_EQUAL = 0x15;
    public static final int RETURN = 0x06;

    public static Instruction of(int code, int constant) {
        return new Instruction(code, 0, 0, constant);
    }

    /** From a {@code struct sock_filter} on a little-endian machine. */
    static Instruction unpack(long word) {
        return new Instruction((int) word & 0xffff, (int) word >>> 16 & 0xff, (int) word >>> 24, (int) (word >>> 32));
    }

    public long pack() {
        return (long) constant << 32 | (long) ifFalse << 24 | (long) ifTrue << 16 | code;
    }
}
