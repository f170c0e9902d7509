package io.tapscope.appliance.fuzz;

import io.tapscope.protocols.Protocols;
import io.tapscope.protocols.ip.FragmentFuzzer;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.DecoderNode;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Schema;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Messages;
import io.tapscope.traffic.QuicPackets;
import io.tapscope.traffic.Talk;
import io.tapscope.traffic.Trace;
import io.tapscope.traffic.Wire;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Layer 7: a decoder must take any packets, and give back what it held. The first byte chooses it. Then comes a series
 * of packets, each with a byte of the bits below, one of TCP flags, one that moves its sequence number and two of
 * length.
 */
final class DecoderFuzzer implements Fuzzer {
    private static final int FROM_SERVER = 1;
    private static final int OVER_TCP = 2;
    /** The payload is sealed as the frames of a QUIC Initial, which a fuzzer could never do. */
    private static final int SEALED = 4;

    private static final int CUT_BY_SNAP_LENGTH = 8;
    private static final int LATER = 0x30;
    private static final int OTHER_PORT = 0x40;
    private static final int[] PAUSES_SECONDS = {0, 1, 12, 400};
    private static final Layout INPUT = new Layout(Packet.SCHEMA);
    private static final Map<String, DecoderNode.Use> USES =
            new Protocols().protocols().stream().collect(Collectors.toMap(Protocol::name, DecoderFuzzer::allColumns));
    private static final String DEFRAG = "defrag";
    private static final List<String> STREAMS =
            Stream.concat(USES.keySet().stream().sorted(), Stream.of(DEFRAG)).toList();
    private static final Field NODES_PACKET = field(DecoderNode.class, "packet");
    private static final Field PACKETS_BUFFER = field(Packet.class, "payload");

    private final Fence fence = new Fence();

    @Override
    public List<byte[]> seeds() {
        return STREAMS.stream()
                .flatMap(stream -> seedsOf(stream).stream()
                        .map(seed -> new Wire()
                                .u8(STREAMS.indexOf(stream))
                                .bytes(seed)
                                .toBytes()))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) throws IllegalAccessException {
        String stream = STREAMS.get((input[0] & 0xff) % STREAMS.size());
        byte[] packets = Arrays.copyOfRange(input, 1, input.length);
        return stream.equals(DEFRAG) ? FragmentFuzzer.reassemble(packets) : decode(stream, packets) > 0;
    }

    /** Returns the number of rows. */
    private long decode(String stream, byte[] input) throws IllegalAccessException {
        long[] rows = {0};
        try (Allocator allocator = new Allocator(new Budget(64 << 20))) {
            RowView view = new RowView(USES.get(stream).output());
            Output output = Output.ofRows(batch -> {
                for (int i = 0; i < batch.size(); i++, rows[0]++) {
                    view.at(batch.row(i)).values();
                }
            });
            DecoderNode node = new DecoderNode(
                    USES.get(stream),
                    null,
                    1,
                    new NodeContext(allocator, new NodeCounters(), output, Parameters.NONE, Set.of()));
            long room = allocator.allocate(INPUT.rowBytes());
            long[] settled = new long[2];
            for (int round = 0; round < 2; round++) {
                send(stream, Cursor.of(input), room, node);
                node.accept(Command.STEP_BACK);
                settled[round] = allocator.usedBytes();
            }
            // Tables and buffers keep their size, and the arena of strings grows by blocks.
            if (settled[1] != settled[0] && Math.abs(settled[1] - settled[0]) < 16 << 10 && !stream.equals("NetFlow")) {
                throw new AssertionError("it holds " + Arrays.toString(settled) + " bytes after the same packets");
            }
        }
        return rows[0];
    }

    private void send(String stream, Cursor in, long row, DecoderNode node) throws IllegalAccessException {
        boolean alwaysTcp = List.of("TCPStream", "HTTP", "TLS", "RTSP").contains(stream);
        boolean mayBeTcp = List.of("Flows", "DNS", "SIP", "RTP").contains(stream);
        long nanos = Trace.START_SECONDS * 1_000_000_000;
        long[] next = new long[2];
        while (in.length() >= 5) {
            int bits = in.u8();
            int flags = in.u8();
            int side = bits & FROM_SERVER;
            next[side] += (long) (byte) in.u8() << (bits >> 7) * 24;
            int stated = in.u16();
            byte[] payload = in.take(Math.min(stated, in.length())).copy();
            payload = (bits & SEALED) != 0 && stream.equals("QUIC")
                    ? new QuicPackets(1, side == 0).seal(payload)
                    : payload;
            boolean isTcp = alwaysTcp || (mayBeTcp && (bits & OVER_TCP) != 0);
            int length = (bits & CUT_BY_SNAP_LENGTH) == 0 ? payload.length : payload.length + 100;
            int[] ports = {(bits & OTHER_PORT) == 0 ? 40_000 : 40_001, Talk.MEDIA_PORT};
            nanos += 1000 + PAUSES_SECONDS[(bits & LATER) >> 4] * 1_000_000_000L;
            Memory.zeroRow(row, INPUT.rowBytes());
            Map.of(
                            "timestamp",
                            nanos,
                            "srcPort",
                            ports[side],
                            "destPort",
                            ports[1 - side],
                            "protocol",
                            isTcp ? Packet.TCP : Packet.UDP,
                            "flags",
                            isTcp ? flags : 0,
                            "sequence_number",
                            next[side],
                            "ack_number",
                            (next[1 - side] + (flags >> 6) * 50L) & 0xffff_ffffL,
                            "len",
                            length + 54,
                            "data_length",
                            length)
                    .forEach((column, value) -> slot(column).set(row, value.longValue()));
            for (String end : List.of("srcIP", "destIP")) {
                slot(end).lane(0).overwrite(row, IpAddress.V4);
                slot(end).lane(2).overwrite(row, 0xc000_0201L + (end.equals("srcIP") ? side : 1 - side));
            }
            // Decoders read a copy. With no room to spare in it, the JVM's own checks show a read past its end.
            PACKETS_BUFFER.set(NODES_PACKET.get(node), new byte[payload.length]);
            slot("payload").set(row, fence.atEnd(payload));
            slot("payload").lane(1).overwrite(row, payload.length);
            next[side] += length + (flags & Packet.FIN) + (flags >> 1 & 1);
            node.accept(new TupleBatch(INPUT).wrap(row, 1));
        }
    }

    private static Slot slot(String column) {
        return INPUT.slot(Packet.SCHEMA.find(column));
    }

    private static DecoderNode.Use allColumns(Protocol protocol) {
        List<Column> columns = protocol.attributes().columns();
        return new DecoderNode.Use(
                protocol,
                Packet.SCHEMA,
                IntStream.range(0, columns.size()).boxed().toList(),
                new Schema(columns, 0));
    }

    private static Field field(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException renamed) {
            throw new AssertionError(renamed);
        }
    }

    private static List<byte[]> seedsOf(String stream) {
        List<byte[]> seeds = new ArrayList<>();
        Wire call = new Wire();
        for (Talk talk : Talk.all()) {
            Wire seed = new Wire();
            int transport = talk.overTcp() ? OVER_TCP : 0;
            if (talk.overTcp()) {
                seed.u8(transport, Frame.SYN, 0, 0, 0).u8(transport | FROM_SERVER, Frame.SYN | Frame.ACK, 0, 0, 0);
            }
            talk.turns()
                    .forEach(turn ->
                            seed.u8(transport | turn.side(), Frame.ACK, 0).sized(2, new Wire().bytes(turn.bytes())));
            if (stream.endsWith(talk.stream())
                    || (stream.matches("Flows|TCPStream|RTP") && talk.stream().matches("RTSP"))) {
                seeds.add(seed.toBytes());
            }
            call.bytes(talk.stream().matches("SIP|RTP") && !talk.overTcp() ? seed.toBytes() : new byte[0]);
        }
        Wire hello = new Wire().bytes(Messages.clientHello("example.com", 32));
        int crypto = 0x4000 | hello.toBytes().length;
        switch (stream) {
            // Media give rows only after the signalling that announces them.
            case "RTP" ->
                seeds.replaceAll(
                        seed -> new Wire().bytes(call.toBytes()).bytes(seed).toBytes());
            case "QUIC" ->
                seeds.add(new Wire()
                        .u8(SEALED, 0, 0)
                        .sized(2, new Wire().u8(2, 0, 0, 0, 0, 6, 0).u16(crypto).bytes(hello.toBytes()))
                        .toBytes());
            case DEFRAG -> seeds.add(new Wire().u16(0x2000, 16, 16, 2, 5, 5).toBytes());
            default -> {}
        }
        return seeds;
    }
}
