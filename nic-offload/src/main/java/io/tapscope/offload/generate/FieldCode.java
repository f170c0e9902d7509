package io.tapscope.offload.generate;

import static io.tapscope.offload.bpf.Opcodes.ABOVE;
import static io.tapscope.offload.bpf.Opcodes.AND;
import static io.tapscope.offload.bpf.Opcodes.BELOW;
import static io.tapscope.offload.bpf.Opcodes.EQUAL;
import static io.tapscope.offload.bpf.Opcodes.NOT_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_LEFT;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_RIGHT;
import static io.tapscope.offload.bpf.Opcodes.SUBTRACT;
import static io.tapscope.offload.bpf.Register.R1;
import static io.tapscope.offload.bpf.Register.R2;
import static io.tapscope.offload.bpf.Register.R3;
import static io.tapscope.offload.bpf.Register.R8;
import static io.tapscope.offload.bpf.Register.R9;

import io.tapscope.capture.decode.Header;
import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.Location;
import io.tapscope.capture.field.Origin;
import io.tapscope.offload.bpf.Assembler;
import io.tapscope.offload.bpf.Assembler.Label;
import io.tapscope.offload.bpf.Operand;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.BitUtil;

/** Reads the fields of a decoded frame, at the locations that {@link Fields} gives. */
final class FieldCode {
    private static final int UDP_BYTES = 8;
    private static final int SHORTEST_TCP_BYTES = 20;

    private final Assembler out;
    private final Scratch scratch;
    private final FrameCode frame;

    FieldCode(Assembler out, Scratch scratch, FrameCode frame) {
        this.out = out;
        this.scratch = scratch;
        this.frame = frame;
    }

    /** The lanes of a field, or a jump if the frame has none. */
    List<Operand> of(Field field, Label ifNull) {
        if (field.origin() instanceof Origin.Located located) {
            return located(located.locations(), field.column().type(), ifNull);
        }
        return List.of(
                switch ((Origin.Derived) field.origin()) {
                    case TIME -> frame.second;
                    case INTERFACE -> frame.iface;
                    case DIRECTION -> frame.packetType;
                    case WIRE_LENGTH -> frame.length;
                    case IP_VERSION -> frame.version;
                    case PROTOCOL -> frame.protocol;
                    case TOTAL_LENGTH -> frame.totalLength;
                    case TRANSPORT_KIND -> frame.transportKind;
                    case ETHERTYPE -> byVersion(FrameCode.IPV4, FrameCode.IPV6);
                    case HEADER_LENGTH -> byVersion(FrameCode.IPV4_BYTES, FrameCode.IPV6_BYTES);
                    case FRAGMENT_OFFSET, MORE_FRAGMENTS -> Operand.of(0);
                    case DATA_LENGTH -> dataLength(ifNull);
                    default -> throw new IllegalArgumentException(field.name() + " needs the host");
                });
    }

    private List<Operand> located(List<Location> locations, Type type, Label ifNull) {
        List<Operand.Word> lanes =
                Stream.generate(scratch::temporary).limit(type.lanes()).toList();
        Label done = new Label();
        for (Location location : locations) {
            Label absent = new Label();
            Operand.Word bytes = header(location.header(), absent).plus(location.offset());
            int width = location.width();
            if (type == Type.IP && width > Long.BYTES) {
                out.store(lanes.get(0), Operand.of(IpAddress.V6));
                out.loadBigEndian(R1, Long.BYTES, bytes).store(lanes.get(1), R1);
                out.loadBigEndian(R1, Long.BYTES, bytes.plus(Long.BYTES));
            } else {
                if (type == Type.IP) {
                    out.store(lanes.get(0), Operand.of(IpAddress.V4)).store(lanes.get(1), Operand.of(0));
                }
                number(bytes, width, location.mask());
            }
            out.jump(done).bind(absent);
        }
        out.jump(ifNull).bind(done).store(lanes.getLast(), R1);
        return List.copyOf(lanes);
    }

    /** Where a header starts, or a jump if the frame has none. */
    private Operand.Word header(Header header, Label absent) {
        switch (header) {
            case DESTINATION_MAC -> {
                return Scratch.FRAME;
            }
            case SOURCE_MAC -> {
                return Scratch.FRAME.plus(6);
            }
            case VLAN -> {
                out.jumpIf(frame.tagged, EQUAL, 0, absent);
                return frame.tag;
            }
            case IPV4, IPV6 -> out.jumpIf(frame.version, NOT_EQUAL, header == Header.IPV4 ? 4 : 6, absent);
            case TCP, UDP, ICMP, SCTP -> out.jumpIf(frame.transportKind, NOT_EQUAL, header.kind(), absent);
            case SECOND_VLAN, MPLS, PPPOE, ARP, ROUTE_END -> out.jump(absent);
        }
        return (header.layer() == Header.Layer.NETWORK ? R8 : R9).at(0);
    }

    /** Into R1. */
    private void number(Operand.Word bytes, int width, long mask) {
        int loaded = BitUtil.findNextPositivePowerOfTwo(width);
        int shift = (loaded - width) * Byte.SIZE + Long.numberOfTrailingZeros(mask);
        out.loadBigEndian(R1, loaded, bytes);
        if (shift > 0) {
            out.apply(SHIFT_RIGHT, R1, shift);
        }
        if (shift + Long.bitCount(mask) < loaded * Byte.SIZE) {
            out.apply(AND, R1, mask >>> Long.numberOfTrailingZeros(mask));
        }
    }

    private Operand byVersion(int v4, int v6) {
        Operand.Word value = scratch.temporary();
        Label done = new Label();
        out.store(value, Operand.of(v4))
                .jumpIf(frame.version, EQUAL, 4, done)
                .store(value, Operand.of(v6))
                .bind(done);
        return value;
    }

    /** A UDP datagram may end before its IP packet does. */
    private Operand dataLength(Label ifNull) {
        Operand.Word value = scratch.temporary();
        Label notTcp = new Label();
        Label done = new Label();
        out.move(R2, frame.payloadLength).load(R1, 1, header(Header.TCP, notTcp).plus(12));
        out.apply(SHIFT_RIGHT, R1, 4)
                .apply(SHIFT_LEFT, R1, 2)
                .jumpIf(R1, BELOW, SHORTEST_TCP_BYTES, ifNull)
                .jump(done);
        out.bind(notTcp)
                .loadBigEndian(R3, Short.BYTES, header(Header.UDP, ifNull).plus(4));
        out.move(R1, Operand.of(UDP_BYTES))
                .jumpIf(R3, BELOW, UDP_BYTES, done)
                .jumpIf(R3, ABOVE, R2, done)
                .move(R2, R3);
        out.bind(done).jumpIf(R1, ABOVE, R2, ifNull).apply(SUBTRACT, R2, R1).store(value, R2);
        return value;
    }
}
