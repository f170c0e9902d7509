package io.tapscope.offload.generate;

import static io.tapscope.offload.bpf.Opcodes.ABOVE;
import static io.tapscope.offload.bpf.Opcodes.ABOVE_OR_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.ADD;
import static io.tapscope.offload.bpf.Opcodes.AND;
import static io.tapscope.offload.bpf.Opcodes.DIVIDE;
import static io.tapscope.offload.bpf.Opcodes.EQUAL;
import static io.tapscope.offload.bpf.Opcodes.NEGATE;
import static io.tapscope.offload.bpf.Opcodes.REMAINDER;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_LEFT;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_RIGHT;
import static io.tapscope.offload.bpf.Register.R2;
import static io.tapscope.offload.bpf.Register.R4;
import static io.tapscope.offload.bpf.Register.R8;
import static io.tapscope.offload.bpf.Register.R9;

import io.tapscope.capture.filter.Instruction;
import io.tapscope.offload.bpf.Assembler;
import io.tapscope.offload.bpf.Assembler.Label;
import io.tapscope.offload.bpf.Operand;
import io.tapscope.offload.bpf.Register;
import java.util.List;
import java.util.stream.Stream;

/**
 * Translates a pcap filter from classic BPF, with its accumulator in R8 and its index in R9. Where the two instruction
 * sets could disagree, as on a load beyond the frame, the host decides.
 */
final class FilterCode {
    private static final int MEMORY_WORDS = 16;
    private static final int LONGEST_OFFSET = 0xffff;

    private final Assembler out;
    private final FrameCode frame;
    private final Operand.Word memory;

    FilterCode(Assembler out, Scratch scratch, FrameCode frame) {
        this.out = out;
        this.frame = frame;
        memory = scratch.keep(MEMORY_WORDS * Long.BYTES);
    }

    /** Goes on only with the frames that the filter accepts. */
    void write(List<Instruction> filter) {
        List<Label> places =
                Stream.generate(Label::new).limit(filter.size() + 1L).toList();
        // The filter must see a tag where it was on the wire.
        frame.ifTagWasRemoved(frame.undecoded);
        out.move(R8, Operand.of(0)).move(R9, Operand.of(0));
        for (int i = 0; i < filter.size(); i++) {
            Instruction instruction = filter.get(i);
            int code = instruction.code();
            out.bind(places.get(i));
            switch (code & 7) {
                case 0 -> load(instruction, R8);
                case 1 -> load(instruction, R9);
                case 2, 3 -> out.store(memory.plus(instruction.constant() * Long.BYTES), code == 2 ? R8 : R9);
                case 4 -> compute(code & 0xf0, instruction);
                case 5 -> jump(instruction, places.subList(i + 1, places.size()));
                case 6 ->
                    out.jumpIf(code == Instruction.RETURN ? constant(instruction) : R8, EQUAL, 0, frame.rejected)
                            .jump(places.getLast());
                default -> out.move(code == 7 ? R9 : R8, code == 7 ? R8 : R9);
            }
        }
        out.bind(places.getLast());
    }

    private void load(Instruction instruction, Register to) {
        int bytes = 4 >> (instruction.code() >> 3 & 3);
        switch (instruction.code() >> 5) {
            case 0 -> out.move(to, constant(instruction));
            case 1 -> read(Operand.of(0), instruction, bytes, to);
            case 2 -> read(R9, instruction, bytes, to);
            case 3 -> out.move(to, memory.plus(instruction.constant() * Long.BYTES));
            case 4 -> out.move(to, frame.length);
            default -> {
                read(Operand.of(0), instruction, 1, to);
                out.apply(AND, to, 15).apply(SHIFT_LEFT, to, 2);
            }
        }
    }

    private void read(Operand index, Instruction instruction, int bytes, Register to) {
        out.move(R2, index).apply(ADD, R2, constant(instruction)).jumpIf(R2, ABOVE, LONGEST_OFFSET, frame.undecoded);
        out.move(R4, Operand.of(bytes));
        frame.copyBytes();
        out.loadBigEndian(to, bytes, Scratch.FRAME);
    }

    private void compute(int operation, Instruction instruction) {
        Operand operand = operation == NEGATE ? Operand.of(0) : operand(instruction);
        if (operation == DIVIDE || operation == REMAINDER) {
            out.jumpIf(operand, EQUAL, 0, frame.undecoded);
        } else if (operation == SHIFT_LEFT || operation == SHIFT_RIGHT) {
            out.jumpIf(operand, ABOVE_OR_EQUAL, Integer.SIZE, frame.undecoded);
        }
        out.apply32(operation, R8, operand);
    }

    private void jump(Instruction instruction, List<Label> following) {
        if (instruction.code() != Instruction.JUMP) {
            out.jumpIf(R8, instruction.code() & 0xf0, operand(instruction), following.get(instruction.ifTrue()));
            out.jump(following.get(instruction.ifFalse()));
        } else {
            // The verifier could not bound the loop of protochain.
            out.jump(instruction.constant() < 0 ? frame.undecoded : following.get(instruction.constant()));
        }
    }

    private static Operand operand(Instruction instruction) {
        return (instruction.code() & 8) == 0 ? constant(instruction) : R9;
    }

    private static Operand constant(Instruction instruction) {
        return Operand.of(Integer.toUnsignedLong(instruction.constant()));
    }
}
