package io.tapscope.offload.bpf;

import io.tapscope.registry.memory.Memory;
import java.util.Arrays;

/** Interprets a program, and counts its cycles. It stops one that touches memory outside its own. */
public final class Machine {
    private final long[] slots;
    private final int[] costs;
    private final long map;
    private final long end;
    private final Helpers helpers;
    private final long[] registers = new long[16];
    private long cycles;

    /** The kernel's functions, by their numbers in linux/bpf.h. */
    @FunctionalInterface
    public interface Helpers {
        long call(int helper, long[] registers);
    }

    /** In cycles. */
    public record Costs(int instruction, int access, int multiply, int divide) {}

    /** The program may touch the memory from its {@code map} up to {@code end}. */
    public Machine(Program program, long map, long end, Costs prices, Helpers helpers) {
        slots = program.linkedTo(0);
        costs = Arrays.stream(slots)
                .mapToInt(slot -> cost(Opcodes.code(slot), prices))
                .toArray();
        this.map = map;
        this.end = end;
        this.helpers = helpers;
    }

    /** Those of the last run. */
    public long cycles() {
        return cycles;
    }

    public int run(long context) {
        long[] r = registers;
        r[1] = context;
        long spent = 0;
        for (int next = 0; ; ) {
            spent += costs[next];
            long slot = slots[next++];
            int code = Opcodes.code(slot);
            int to = Opcodes.destination(slot);
            int from = Opcodes.source(slot);
            int offset = Opcodes.offset(slot);
            int literal = Opcodes.literal(slot);
            int operation = code & 0xf0;
            long operand = (code & Opcodes.FROM_REGISTER) == 0 ? literal : r[from];
            switch (code & 7) {
                case Opcodes.CLASS_ARITHMETIC -> r[to] = compute(operation, r[to], operand);
                case Opcodes.CLASS_ARITHMETIC_32 ->
                    r[to] = operation == Opcodes.SWAP
                            ? Long.reverseBytes(r[to]) >>> (Long.SIZE - literal)
                            : low(compute(operation, low(r[to]), low(operand)));
                case Opcodes.CLASS_LOAD -> r[to] = load(code, checked(r[from] + offset));
                case Opcodes.CLASS_STORE -> store(code, checked(r[to] + offset), r[from]);
                case Opcodes.CLASS_STORE_LITERAL -> store(code, checked(r[to] + offset), literal);
                case Opcodes.CLASS_WIDE_LOAD -> {
                    long second = Opcodes.literal(slots[next++]);
                    r[to] = from == Opcodes.MAP_VALUE ? map + second : second << 32 | low(literal);
                }
                default -> {
                    if (operation == Opcodes.EXIT) {
                        cycles = spent;
                        return (int) r[0];
                    } else if (operation == Opcodes.CALL) {
                        r[0] = helpers.call(literal, r);
                    } else if (Opcodes.holds(operation, r[to], operand)) {
                        next += offset;
                    }
                }
            }
        }
    }

    private long checked(long address) {
        if (address < map || address > end - Long.BYTES) {
            throw new IllegalStateException("the program reached outside its memory, to offset " + (address - map));
        }
        return address;
    }

    private static long compute(int operation, long a, long b) {
        return switch (operation) {
            case Opcodes.MOVE -> b;
            case Opcodes.ADD -> a + b;
            case Opcodes.SUBTRACT -> a - b;
            case Opcodes.MULTIPLY -> a * b;
            case Opcodes.DIVIDE -> b == 0 ? 0 : Long.divideUnsigned(a, b);
            case Opcodes.REMAINDER -> b == 0 ? a : Long.remainderUnsigned(a, b);
            case Opcodes.OR -> a | b;
            case Opcodes.AND -> a & b;
            case Opcodes.XOR -> a ^ b;
            case Opcodes.SHIFT_LEFT -> a << b;
            case Opcodes.SHIFT_RIGHT -> a >>> b;
            case Opcodes.SHIFT_RIGHT_SIGNED -> a >> b;
            case Opcodes.NEGATE -> -a;
            default -> throw new IllegalStateException("no operation has the code " + operation);
        };
    }

    private static long load(int code, long address) {
        return switch (code >> 3 & 3) {
            case 0 -> low(Memory.halfWord(address));
            case 1 -> Memory.quarterWord(address);
            case 2 -> Memory.u8(address);
            default -> Memory.word(address);
        };
    }

    private static void store(int code, long address, long value) {
        switch (code >> 3 & 3) {
            case 0 -> Memory.putHalfWord(address, (int) value);
            case 1 -> Memory.putHalfWord(address, (Memory.halfWord(address) & ~0xffff) | ((int) value & 0xffff));
            case 2 -> Memory.putByte(address, (int) value);
            default -> Memory.putWord(address, value);
        }
    }

    private static long low(long value) {
        return value & 0xffff_ffffL;
    }

    private static int cost(int code, Costs prices) {
        return switch (code & 7) {
            case Opcodes.CLASS_LOAD, Opcodes.CLASS_STORE, Opcodes.CLASS_STORE_LITERAL -> prices.access;
            case Opcodes.CLASS_WIDE_LOAD -> 2 * prices.instruction;
            case Opcodes.CLASS_JUMP -> prices.instruction;
            default ->
                switch (code & 0xf0) {
                    case Opcodes.MULTIPLY -> prices.multiply;
                    case Opcodes.DIVIDE, Opcodes.REMAINDER -> prices.divide;
                    default -> prices.instruction;
                };
        };
    }
}
