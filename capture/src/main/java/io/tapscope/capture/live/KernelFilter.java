package io.tapscope.capture.live;

import static io.tapscope.capture.filter.Instruction.JUMP;
import static io.tapscope.capture.filter.Instruction.JUMP_IF_EQUAL;
import static io.tapscope.capture.filter.Instruction.LOAD_BYTE;
import static io.tapscope.capture.filter.Instruction.LOAD_HALF;
import static io.tapscope.capture.filter.Instruction.LOAD_WORD;
import static io.tapscope.capture.filter.Instruction.RETURN;

import io.tapscope.capture.filter.Instruction;
import io.tapscope.capture.format.RecordReader;
import io.tapscope.capture.linux.Devices;
import java.util.ArrayList;
import java.util.List;

/**
 * The socket filter that decides how much of each frame the kernel copies. A frame is cut only if its headers surely
 * fit, so no field of a running query depends on the cut.
 */
final class KernelFilter {
    static final long[] NOTHING = {Instruction.of(RETURN, 0).pack()};

    private static final int HEADER_BYTES = LiveSource.HEADER_BYTES;

    // What the kernel knows about a frame lies at these offsets.
    private static final int PACKET_TYPE = -0x1000 + 4;
    private static final int HARDWARE_TYPE = -0x1000 + 28;
    private static final int HAD_VLAN_TAG = -0x1000 + 48;

    private static final int OUTGOING = 4;
    private static final Instruction WHOLE = Instruction.of(RETURN, RecordReader.MAX_PACKET_BYTES);

    /** Loopback shows each frame twice, and only Ethernet headers are understood further down. */
    private static final List<Instruction> BY_HARDWARE = List.of(
            Instruction.of(LOAD_WORD, HARDWARE_TYPE),
            ifEqual(Devices.ETHERNET, 5, 0),
            ifEqual(Devices.LOOPBACK, 1, 0),
            WHOLE,
            Instruction.of(LOAD_WORD, PACKET_TYPE),
            ifEqual(OUTGOING, 0, 1),
            Instruction.of(RETURN, 0));

    /** The user's filter must see a tag where it was on the wire, so it judges such frames later, in the process. */
    private static final List<Instruction> UNLESS_TAGGED =
            List.of(Instruction.of(LOAD_WORD, HAD_VLAN_TAG), ifEqual(0, 1, 0), WHOLE);

    /** A frame too short for a load would be discarded, so the length comes first. */
    private static final List<Instruction> CUT_IF_PLAIN = List.of(
            Instruction.of(Instruction.LOAD_LENGTH, 0),
            new Instruction(Instruction.JUMP_IF_GREATER, 0, 7, HEADER_BYTES),
            Instruction.of(LOAD_HALF, 12),
            ifEqual(0x0800, 6, 0),
            ifEqual(0x86dd, 0, 4),
            Instruction.of(LOAD_BYTE, 20),
            ifEqual(6, 3, 0),
            ifEqual(17, 2, 0),
            ifEqual(58, 1, 0),
            WHOLE,
            Instruction.of(RETURN, HEADER_BYTES));

    private KernelFilter() {}

    /** With no instructions of a user's filter, all frames pass. */
    static long[] of(List<Instruction> userFilter, boolean wholeFrames) {
        List<Instruction> program = new ArrayList<>(BY_HARDWARE);
        program.addAll(userFilter.isEmpty() ? List.of() : UNLESS_TAGGED);
        for (int i = 0; i < userFilter.size(); i++) {
            Instruction instruction = userFilter.get(i);
            boolean accepts = instruction.code() == RETURN && instruction.constant() != 0;
            program.add(accepts ? Instruction.of(JUMP, userFilter.size() - i - 1) : instruction);
        }
        program.addAll(wholeFrames ? List.of(WHOLE) : CUT_IF_PLAIN);
        return program.stream().mapToLong(Instruction::pack).toArray();
    }

    /** Whether the kernel takes this program: it allows no jump back, as {@code protochain} needs. */
    static boolean canHold(List<Instruction> userFilter) {
        return userFilter.stream().noneMatch(instruction -> instruction.code() == JUMP && instruction.constant() < 0);
    }

    private static Instruction ifEqual(int value, int skipIfTrue, int skipIfFalse) {
        return new Instruction(JUMP_IF_EQUAL, skipIfTrue, skipIfFalse, value);
    }
}
