package io.tapscope.offload.generate;

import static io.tapscope.offload.bpf.Opcodes.ABOVE_OR_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.ADD;
import static io.tapscope.offload.bpf.Opcodes.AND;
import static io.tapscope.offload.bpf.Opcodes.BELOW;
import static io.tapscope.offload.bpf.Opcodes.BELOW_OR_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.DIVIDE;
import static io.tapscope.offload.bpf.Opcodes.EQUAL;
import static io.tapscope.offload.bpf.Opcodes.LESS;
import static io.tapscope.offload.bpf.Opcodes.LESS_OR_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.MULTIPLY;
import static io.tapscope.offload.bpf.Opcodes.NOT_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.SHARES_BITS;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_LEFT;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_RIGHT;
import static io.tapscope.offload.bpf.Opcodes.SUBTRACT;
import static io.tapscope.offload.bpf.Register.R0;
import static io.tapscope.offload.bpf.Register.R1;
import static io.tapscope.offload.bpf.Register.R2;
import static io.tapscope.offload.bpf.Register.R3;
import static io.tapscope.offload.bpf.Register.R4;
import static io.tapscope.offload.bpf.Register.R6;
import static io.tapscope.offload.bpf.Register.R7;
import static io.tapscope.offload.bpf.Register.R8;
import static io.tapscope.offload.bpf.Register.R9;

import io.tapscope.capture.decode.Header;
import io.tapscope.capture.decode.IpLayers;
import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.Origin;
import io.tapscope.offload.bpf.Assembler;
import io.tapscope.offload.bpf.Assembler.Label;
import io.tapscope.offload.bpf.Operand;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The start of a program: it notes what the hook knows, and decodes an ordinary frame. That is Ethernet with at most
 * one tag, an IP header with no options, extensions or fragments, and all fields of its transport header. Afterwards R8
 * points at the IP header and R9 behind it. Until then R6 holds the context.
 */
final class FrameCode {
    static final int ETHERNET_BYTES = 14;
    static final int IPV4_BYTES = 20;
    static final int IPV6_BYTES = 40;
    static final int IPV4 = 0x0800;
    static final int IPV6 = 0x86dd;
    private static final int VLAN = 0x8100;
    private static final int TAG_BYTES = 4;
    private static final int LOOPBACK_INDEX = 1;
    private static final long SECOND = 1_000_000_000;

    /** A tick is at most 10 ms, and a busy processor takes over the count once it has stalled for five. */
    private static final long LONGEST_TICK_NANOS = 100_000_000;

    final Operand.Word processor;
    final Operand.Word iface;
    final Operand.Word packetType;
    final Operand.Word length;
    final Operand.Word second;
    final Operand.Word tagged;
    /** As it is on the wire. */
    final Operand.Word tag;

    final Operand.Word version;
    final Operand.Word totalLength;
    final Operand.Word protocol;
    final Operand.Word transportKind;
    /** The bytes behind the IP header that belong to the packet. */
    final Operand.Word payloadLength;

    /** Sends the whole frame to the host. */
    final Label undecoded = new Label();

    /** For a frame that is no part of the capture. */
    final Label rejected = new Label();

    private final Assembler out;
    private final Hook hook;

    /** This and the second last from one packet to the next, also under another program. */
    private final Operand.Word tick;

    FrameCode(Assembler out, Scratch scratch, Hook hook) {
        this.out = out;
        this.hook = hook;
        tick = scratch.keepWord();

        processor = scratch.keepWord();
        iface = scratch.keepWord();
        packetType = scratch.keepWord();
        length = scratch.keepWord();
        second = scratch.keepWord();
        tagged = scratch.keepWord();
        tag = scratch.keepWord();
        version = scratch.keepWord();
        totalLength = scratch.keepWord();
        protocol = scratch.keepWord();
        transportKind = scratch.keepWord();
        payloadLength = scratch.keepWord();
    }

    void enter(int processors) {
        out.move(R6, R1).load(R8, Integer.BYTES, R6.at(hook == Hook.XDP ? Hook.XDP_INTERFACE : Hook.INTERFACE));
        if (hook == Hook.SOCKET) {
            // Loopback shows each frame twice.
            Label once = new Label();
            out.load(R9, Integer.BYTES, R6.at(Hook.PACKET_TYPE)).jumpIf(R8, NOT_EQUAL, LOOPBACK_INDEX, once);
            out.jumpIf(R9, EQUAL, Hook.OUTGOING, rejected).bind(once);
        }
        out.move(R1, R8).apply(AND, R1, MapLayout.INTERFACE_PLACES - 1).apply(SHIFT_LEFT, R1, 2);
        out.point(R2, MapLayout.INTERFACES).apply(ADD, R2, R1).load(R1, Integer.BYTES, R2.at(0));
        out.jumpIf(R1, NOT_EQUAL, R8, undecoded);
        out.call(Hook.GET_PROCESSOR).jumpIf(R0, ABOVE_OR_EQUAL, processors, undecoded);
        out.move(R1, R0).apply(SHIFT_LEFT, R1, Integer.numberOfTrailingZeros(MapLayout.SCRATCH_BYTES));
        out.point(R7, MapLayout.SCRATCH).apply(ADD, R7, R1);
        out.store(processor, R0).store(iface, R8).store(packetType, hook == Hook.XDP ? Operand.of(0) : R9);
        if (hook == Hook.XDP) {
            out.move(R1, R6).call(Hook.XDP_GET_LENGTH);
        } else {
            out.load(R0, Integer.BYTES, R6.at(Hook.LENGTH));
        }
        out.store(length, R0);
    }

    /** Jumps if the kernel has taken a tag out of the frame. */
    void ifTagWasRemoved(Label to) {
        if (hook == Hook.SOCKET) {
            out.load(R1, Integer.BYTES, R6.at(Hook.HAD_TAG)).jumpIf(R1, NOT_EQUAL, 0, to);
        }
    }

    /** Copies R4 bytes from the offset in R2 to the start of the scratch space. */
    void copyBytes() {
        out.move(R1, R6).move(R3, R7).call(hook == Hook.XDP ? Hook.XDP_LOAD_BYTES : Hook.LOAD_BYTES);
        out.jumpIf(R0, NOT_EQUAL, 0, undecoded);
    }

    /**
     * Reading the clock costs as much as the rest of a program, and only the second is wanted. So a processor reads it
     * once for each tick of the kernel, and for every packet only when the second is about to end.
     */
    void readClock(int revision) {
        Label known = new Label();
        out.call(Hook.GET_TICKS).jumpIf(R0, EQUAL, tick, known).store(tick, R0).call(Hook.GET_ATOMIC_TIME);
        out.point(R1, 0).apply(ADD, R0, R1.at(MapLayout.CLOCK_OFFSET));
        out.move(R1, R0)
                .apply(DIVIDE, R1, SECOND)
                .store(second, R1)
                .apply(MULTIPLY, R1, SECOND)
                .apply(SUBTRACT, R0, R1);
        out.jumpIf(R0, BELOW, SECOND - LONGEST_TICK_NANOS, known)
                .store(tick, Operand.of(0))
                .bind(known);
        out.point(R1, 0).jumpIf(R1.at(MapLayout.REVISION), NOT_EQUAL, revision, undecoded);
        out.jumpIf(second, BELOW, R1.at(MapLayout.FLOOR), undecoded);
    }

    void decode() {
        Label bounded = new Label();
        int wanted = ETHERNET_BYTES + TAG_BYTES + IPV6_BYTES + fieldsEnd(Header.TCP.kind());
        out.move(R4, length).jumpIf(R4, BELOW_OR_EQUAL, ETHERNET_BYTES + IPV4_BYTES, undecoded);
        out.jumpIf(R4, BELOW, wanted, bounded)
                .move(R4, Operand.of(wanted))
                .bind(bounded)
                .move(R2, Operand.of(0));
        copyBytes();
        link();
        network();
        transport();
    }

    /** Leaves the type in R1, and the length of the rest of the frame in R2. */
    private void link() {
        Label removed = new Label();
        Label typed = new Label();
        out.move(R8, R7).apply(ADD, R8, ETHERNET_BYTES).move(R2, length).apply(SUBTRACT, R2, ETHERNET_BYTES);
        ifTagWasRemoved(removed);
        out.store(tagged, Operand.of(0))
                .loadBigEndian(R1, Short.BYTES, R8.at(-2))
                .jumpIf(R1, NOT_EQUAL, VLAN, typed);
        Label untagged = new Label();
        out.load(R1, Short.BYTES, R8.at(0))
                .apply(ADD, R8, TAG_BYTES)
                .apply(SUBTRACT, R2, TAG_BYTES)
                .jump(untagged);
        out.bind(removed).move(R1, length).apply(ADD, R1, TAG_BYTES).store(length, R1);
        out.load(R1, Integer.BYTES, R6.at(Hook.TAG)).swap(R1, Short.BYTES);
        out.bind(untagged).store(tag, R1).store(tagged, Operand.of(1));
        out.loadBigEndian(R1, Short.BYTES, R8.at(-2)).bind(typed);
    }

    /** Leaves the protocol in R0, and the length of the payload in R3. */
    private void network() {
        Label notV4 = new Label();
        Label done = new Label();
        out.load(R3, 1, R8.at(0)).move(R9, R8).jumpIf(R1, NOT_EQUAL, IPV4, notV4);
        out.jumpIf(R3, NOT_EQUAL, 0x45, undecoded);
        out.loadBigEndian(R3, Short.BYTES, R8.at(6)).jumpIf(R3, SHARES_BITS, 0x3fff, undecoded);
        out.loadBigEndian(R3, Short.BYTES, R8.at(2)).load(R0, 1, R8.at(9)).store(version, Operand.of(4));
        out.move(R1, Operand.of(IPV4_BYTES)).jump(done);
        out.bind(notV4).jumpIf(R1, NOT_EQUAL, IPV6, undecoded);
        out.apply(SHIFT_RIGHT, R3, 4).jumpIf(R3, NOT_EQUAL, 6, undecoded);
        out.loadBigEndian(R3, Short.BYTES, R8.at(4)).apply(ADD, R3, IPV6_BYTES).load(R0, 1, R8.at(6));
        out.store(version, Operand.of(6)).move(R1, Operand.of(IPV6_BYTES));
        Label shorter = new Label();
        out.bind(done).apply(ADD, R9, R1).store(totalLength, R3).store(protocol, R0);
        out.jumpIf(R3, LESS_OR_EQUAL, R2, shorter).move(R3, R2).bind(shorter);
        out.apply(SUBTRACT, R3, R1).store(payloadLength, R3);
    }

    private void transport() {
        Label done = new Label();
        for (int number = 0; number < 256; number++) {
            int kind = IpLayers.transportKind(number);
            if (kind != 0) {
                Label other = new Label();
                out.jumpIf(R0, NOT_EQUAL, number, other).jumpIf(R3, LESS, fieldsEnd(kind), undecoded);
                out.store(transportKind, Operand.of(kind)).jump(done).bind(other);
            }
        }
        IntStream.range(0, 256)
                .filter(IpLayers::isExtension)
                .forEach(number -> out.jumpIf(R0, EQUAL, number, undecoded));
        out.jumpIf(R3, LESS, 1, undecoded).store(transportKind, Operand.of(0)).bind(done);
    }

    /** Where the last field of a kind of header ends. */
    private static int fieldsEnd(int kind) {
        return Fields.columns().stream()
                .flatMap(field -> field.origin() instanceof Origin.Located located
                        ? located.locations().stream()
                        : Stream.empty())
                .filter(location -> location.header().kind() == kind)
                .mapToInt(location -> location.offset() + location.width())
                .max()
                .orElseThrow();
    }
}
