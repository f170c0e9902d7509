package io.tapscope.offload.bpf;

import static io.tapscope.offload.bpf.Register.R4;
import static io.tapscope.offload.bpf.Register.R5;

import java.util.BitSet;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Writes a program. An operand that an instruction cannot hold is first put in R4, if it is the left one of a test, or
 * else in R5. Code that cannot be reached is left out, since the kernel refuses it.
 */
public final class Assembler {
    private final LongArrayList slots = new LongArrayList();
    private final Int2ObjectHashMap<Label> jumps = new Int2ObjectHashMap<>();

    // What the last instruction stored, so that it need not be loaded again.
    private @Nullable Operand storedWord;
    private Register storedFrom = R5;

    /** A place to jump to. */
    public static final class Label {
        private int slot = -1;
    }

    public int size() {
        return slots.size();
    }

    public Assembler bind(Label label) {
        label.slot = slots.size();
        storedWord = null;
        return this;
    }

    public Assembler move(Register to, Operand from) {
        return switch (from.equals(storedWord) ? storedFrom : from) {
            case Register register -> register == to ? this : apply(Opcodes.MOVE, to, register);
            case Operand.Word word -> load(to, Long.BYTES, word);
            case Operand.Literal literal ->
                isShort(literal) ? apply(Opcodes.MOVE, to, literal) : wide(to, 0, literal.value());
        };
    }

    /** Points a register at an offset in the map. */
    public Assembler point(Register to, int mapOffset) {
        return wide(to, Opcodes.MAP_VALUE, (long) mapOffset << 32);
    }

    public Assembler load(Register to, int bytes, Operand.Word from) {
        return add(Opcodes.CLASS_LOAD | Opcodes.MEMORY | Opcodes.sizeCode(bytes), to, from.base(), from.offset(), 0);
    }

    /** Loads an unsigned number that is in network byte order. */
    public Assembler loadBigEndian(Register to, int bytes, Operand.Word from) {
        return load(to, bytes, from).swap(to, bytes);
    }

    public Assembler swap(Register register, int bytes) {
        int code = Opcodes.CLASS_ARITHMETIC_32 | Opcodes.SWAP | Opcodes.FROM_REGISTER;
        return bytes == 1 ? this : add(code, register, Register.R0, 0, bytes * Byte.SIZE);
    }

    public Assembler store(Operand.Word to, Operand value) {
        return store(to, Long.BYTES, value);
    }

    public Assembler store(Operand.Word to, int bytes, Operand value) {
        int mode = Opcodes.MEMORY | Opcodes.sizeCode(bytes);
        if (value instanceof Operand.Literal literal && isShort(literal)) {
            return add(Opcodes.CLASS_STORE_LITERAL | mode, to.base(), Register.R0, to.offset(), (int) literal.value());
        }
        Register from = inRegister(value, R5);
        add(Opcodes.CLASS_STORE | mode, to.base(), from, to.offset(), 0);
        storedWord = bytes == Long.BYTES ? to : null;
        storedFrom = from;
        return this;
    }

    public Assembler apply(int operation, Register to, long literal) {
        return apply(operation, to, Operand.of(literal));
    }

    public Assembler apply(int operation, Register to, Operand operand) {
        return binary(Opcodes.CLASS_ARITHMETIC | operation, to, operand);
    }

    /** Works on the low halves, and clears the high half of the result. */
    public Assembler apply32(int operation, Register to, Operand operand) {
        return binary(Opcodes.CLASS_ARITHMETIC_32 | operation, to, operand);
    }

    public Assembler jump(Label to) {
        jumps.put(slots.size(), to);
        return add(Opcodes.CLASS_JUMP | Opcodes.ALWAYS, Register.R0, Register.R0, 0, 0);
    }

    public Assembler jumpIf(Operand left, int test, long right, Label to) {
        return jumpIf(left, test, Operand.of(right), to);
    }

    public Assembler jumpIf(Operand left, int test, Operand right, Label to) {
        if (left instanceof Operand.Literal a && right instanceof Operand.Literal b) {
            return Opcodes.holds(test, a.value(), b.value()) ? jump(to) : this;
        }
        binary(Opcodes.CLASS_JUMP | test, inRegister(left, R4), right);
        jumps.put(slots.size() - 1, to);
        return this;
    }

    public Assembler call(int helper) {
        return add(Opcodes.CLASS_JUMP | Opcodes.CALL, Register.R0, Register.R0, 0, helper);
    }

    public Assembler exit(int result) {
        return move(Register.R0, Operand.of(result))
                .add(Opcodes.CLASS_JUMP | Opcodes.EXIT, Register.R0, Register.R0, 0, 0);
    }

    public Program assemble() {
        BitSet kept = reachable();
        for (int slot = kept.length() - 1; slot >= 0; slot = kept.previousSetBit(slot - 1)) {
            Label target = jumps.get(slot);
            if (target != null && target.slot > slot && kept.nextSetBit(slot + 1) >= target.slot) {
                kept.clear(slot);
            }
        }
        int[] places = new int[slots.size() + 1];
        for (int slot = 0; slot < slots.size(); slot++) {
            places[slot + 1] = places[slot] + (kept.get(slot) ? 1 : 0);
        }
        return new Program(kept.stream()
                .mapToLong(slot -> {
                    Label target = jumps.get(slot);
                    int distance = target == null ? 0 : places[target.slot] - places[slot] - 1;
                    return slots.getLong(slot) | Opcodes.pack(0, 0, 0, distance, 0);
                })
                .toArray());
    }

    private BitSet reachable() {
        BitSet reached = new BitSet();
        IntArrayList starts = new IntArrayList();
        starts.addInt(0);
        while (!starts.isEmpty()) {
            for (int slot = starts.popInt(); !reached.get(slot); slot++) {
                reached.set(slot);
                Label target = jumps.get(slot);
                if (target != null) {
                    starts.addInt(target.slot);
                }
                int code = Opcodes.code(slots.getLong(slot));
                if (code == (Opcodes.CLASS_JUMP | Opcodes.ALWAYS) || code == (Opcodes.CLASS_JUMP | Opcodes.EXIT)) {
                    break;
                }
            }
        }
        return reached;
    }

    private Assembler binary(int code, Register left, Operand right) {
        return right instanceof Operand.Literal literal && isShort(literal)
                ? add(code, left, Register.R0, 0, (int) literal.value())
                : add(code | Opcodes.FROM_REGISTER, left, inRegister(right, R5), 0, 0);
    }

    private Register inRegister(Operand operand, Register spare) {
        if (operand instanceof Register register) {
            return register;
        }
        move(spare, operand);
        return spare;
    }

    private Assembler wide(Register to, int source, long value) {
        slots.addLong(Opcodes.pack(Opcodes.WIDE_LOAD, to.number(), source, 0, (int) value));
        return add(0, Register.R0, Register.R0, 0, (int) (value >> 32));
    }

    private Assembler add(int code, Register destination, Register source, int offset, int literal) {
        slots.addLong(Opcodes.pack(code, destination.number(), source.number(), offset, literal));
        storedWord = null;
        return this;
    }

    private static boolean isShort(Operand.Literal literal) {
        return literal.value() == (int) literal.value();
    }
}
