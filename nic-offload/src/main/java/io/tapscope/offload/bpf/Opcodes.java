package io.tapscope.offload.bpf;

/** The fields of an instruction. The operations and tests have the codes that they have in classic BPF. */
public final class Opcodes {
    public static final int ADD = 0x00;
    public static final int SUBTRACT = 0x10;
    public static final int MULTIPLY = 0x20;
    /** Like {@link #REMAINDER}, it is unsigned. */
    public static final int DIVIDE = 0x30;

    public static final int OR = 0x40;
    public static final int AND = 0x50;
    public static final int SHIFT_LEFT = 0x60;
    public static final int SHIFT_RIGHT = 0x70;
    public static final int NEGATE = 0x80;
    public static final int REMAINDER = 0x90;
    public static final int XOR = 0xa0;
    public static final int MOVE = 0xb0;
    public static final int SHIFT_RIGHT_SIGNED = 0xc0;
    static final int SWAP = 0xd0;

    static final int ALWAYS = 0x00;
    public static final int EQUAL = 0x10;
    public static final int ABOVE = 0x20;
    public static final int ABOVE_OR_EQUAL = 0x30;
    public static final int SHARES_BITS = 0x40;
    public static final int NOT_EQUAL = 0x50;
    public static final int GREATER = 0x60;
    public static final int GREATER_OR_EQUAL = 0x70;
    static final int CALL = 0x80;
    static final int EXIT = 0x90;
    public static final int BELOW = 0xa0;
    public static final int BELOW_OR_EQUAL = 0xb0;
    public static final int LESS = 0xc0;
    public static final int LESS_OR_EQUAL = 0xd0;

    static final int CLASS_WIDE_LOAD = 0;
    static final int CLASS_LOAD = 1;
    static final int CLASS_STORE_LITERAL = 2;
    static final int CLASS_STORE = 3;
    static final int CLASS_ARITHMETIC_32 = 4;
    static final int CLASS_JUMP = 5;
    static final int CLASS_ARITHMETIC = 7;
    static final int FROM_REGISTER = 0x08;
    static final int MEMORY = 0x60;

    /**
     * Takes two slots. With {@link #MAP_VALUE} as its source, they hold a map's descriptor and an offset in its value.
     */
    static final int WIDE_LOAD = 0x18;

    static final int MAP_VALUE = 2;

    private Opcodes() {}

    /** As a little-endian machine stores it. */
    static long pack(int code, int destination, int source, int offset, int literal) {
        return (long) literal << 32 | (offset & 0xffffL) << 16 | source << 12 | destination << 8 | code;
    }

    static int code(long instruction) {
        return (int) instruction & 0xff;
    }

    static int destination(long instruction) {
        return (int) instruction >> 8 & 15;
    }

    static int source(long instruction) {
        return (int) instruction >> 12 & 15;
    }

    static int offset(long instruction) {
        return (int) instruction >> 16;
    }

    static int literal(long instruction) {
        return (int) (instruction >> 32);
    }

    static int sizeCode(int bytes) {
        return bytes == Long.BYTES ? 0x18 : (2 - Integer.numberOfTrailingZeros(bytes)) << 3;
    }

    static boolean holds(int test, long a, long b) {
        return switch (test) {
            case ALWAYS -> true;
            case EQUAL -> a == b;
            case NOT_EQUAL -> a != b;
            case SHARES_BITS -> (a & b) != 0;
            case ABOVE -> Long.compareUnsigned(a, b) > 0;
            case ABOVE_OR_EQUAL -> Long.compareUnsigned(a, b) >= 0;
            case BELOW -> Long.compareUnsigned(a, b) < 0;
            case BELOW_OR_EQUAL -> Long.compareUnsigned(a, b) <= 0;
            case GREATER -> a > b;
            case GREATER_OR_EQUAL -> a >= b;
            case LESS -> a < b;
            case LESS_OR_EQUAL -> a <= b;
            default -> throw new IllegalArgumentException("no test has the code " + test);
        };
    }
}
