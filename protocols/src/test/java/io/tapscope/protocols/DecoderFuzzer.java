package io.tapscope.protocols;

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
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Schema;
import io.tapscope.traffic.QuicPackets;
import io.tapscope.traffic.Talk;
import io.tapscope.traffic.Trace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A target for Jazzer: the decoder that the property {@code stream} names must take any packets without throwing, and
 * give back what it held. The input is a series of packets, each with a byte of the bits below, one of TCP flags, one
 * that moves its sequence number and two of length.
 */
public final class DecoderFuzzer {
    static final int FROM_SERVER = 1;
    static final int OVER_TCP = 2;
    /** The payload is sealed as the frames of a QUIC Initial, which a fuzzer could never do. */
    static final int SEALED = 4;

    private static final int CUT_BY_SNAP_LENGTH = 8;
    private static final int LATER = 0x30;
    private static final int OTHER_PORT = 0x40;
    private static final int[] PAUSES_SECONDS = {0, 1, 12, 400};
    private static final Layout INPUT = new Layout(Packet.SCHEMA);
    private static final Map<String, DecoderNode.Use> USES =
            new Protocols().protocols().stream().collect(Collectors.toMap(Protocol::name, DecoderFuzzer::allColumns));

    private DecoderFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String stream = System.getProperty("stream");
        if (stream.equals("defrag")) {
            FragmentFuzzer.reassemble(input);
        } else {
            decode(stream, input);
        }
    }

    /** Returns the number of rows. */
    static long decode(String stream, byte[] input) {
        long[] rows = {0};
        try (Allocator allocator = new Allocator(new Budget(64 << 20))) {
            Output output = Output.ofRows(batch -> rows[0] += batch.size());
            DecoderNode node = new DecoderNode(
                    USES.get(stream),
                    null,
                    1,
                    new NodeContext(allocator, new NodeCounters(), output, Parameters.NONE, Set.of()));
            long room = allocator.allocate(INPUT.rowBytes() + (1 << 16));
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

    private static void send(String stream, Cursor in, long row, DecoderNode node) {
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
            boolean isTcp = stream.matches("TCPStream|HTTP|TLS|RTSP")
                    || ((bits & OVER_TCP) != 0 && stream.matches("Flows|DNS|SIP|RTP"));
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
            Memory.write(payload, payload.length, row + INPUT.rowBytes());
            slot("payload").set(row, row + INPUT.rowBytes());
            slot("payload").lane(1).overwrite(row, payload.length);
            next[side] += length + (flags & Packet.FIN) + (flags >> 1 & 1);
            node.accept(new TupleBatch(INPUT).wrap(row, 1));
        }
    }

    private static Slot slot(String column) {
        return INPUT.slot(
                Packet.SCHEMA.columns().stream().map(Column::name).toList().indexOf(column));
    }

    private static DecoderNode.Use allColumns(Protocol protocol) {
        List<Column> columns = protocol.attributes().columns();
        return new DecoderNode.Use(
                protocol,
                Packet.SCHEMA,
                IntStream.range(0, columns.size()).boxed().toList(),
                new Schema(columns, 0));
    }
}
