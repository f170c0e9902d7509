package io.tapscope.capture.source;

import io.tapscope.appliance.fuzz.Fence;
import io.tapscope.appliance.fuzz.Fuzzer;
import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.memory.Memory;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.PcapngWriter;
import io.tapscope.traffic.Wire;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;

/**
 * Capture files: read in place or as a stream, one must give the same packets and problems. The first byte sets the
 * size of chunks and reads.
 */
public final class CaptureFuzzer implements Fuzzer {
    /** A compressed file can hold millions. */
    private static final int MOST_PACKETS = 2000;

    private static final Frame FRAME =
            Frame.payload(5).udp(1, 2).ip("10.0.0.1", "10.0.0.2").ethernet();

    private final Fence fence = new Fence();
    private final ChunkBuffer buffer = new ChunkBuffer(PacketSources.CHUNK_BYTES);
    private final Path scratch;

    public CaptureFuzzer(Path scratch) {
        this.scratch = scratch;
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            files.addAll(List.of(pcap(order, true), pcap(order, false), pcapng(order)));
        }
        byte[] joined = new Wire()
                .bytes(files.get(0))
                .bytes(files.get(5))
                .bytes(files.get(4))
                .toBytes();
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(compressed)) {
            out.write(joined);
        }
        files.addAll(List.of(joined, compressed.toByteArray()));
        return files.stream()
                .map(file -> new Wire().u8(9).bytes(file).toBytes())
                .toList();
    }

    @Override
    public boolean accepts(byte[] bytes) {
        int step = 1 + (bytes[0] & 0xff) * (bytes[0] & 0xff);
        byte[] file = Arrays.copyOfRange(bytes, 1, bytes.length);
        Input input = new Input("fuzz", 0, null, () -> new Trickle(file, step), true, null);
        Outcome streamed = read(new StreamedFile(input, step));
        if (Compression.of(file) == Compression.NONE) {
            for (long address : new long[] {fence.atEnd(file), fence.atStart(0, file)}) {
                MappedFile mapped =
                        new MappedFile(input, MemorySegment.ofAddress(address).reinterpret(file.length), step);
                mapped.frame(buffer.batch);
                Outcome inPlace = read(mapped);
                if (!inPlace.equals(streamed)) {
                    throw new AssertionError("in place " + inPlace + ", but as a stream " + streamed);
                }
            }
        }
        return !streamed.packets.isEmpty() && streamed.problems.isEmpty();
    }

    private record Outcome(Map<Long, List<Object>> packets, List<InputProblem> problems) {}

    private Outcome read(ChunkSupply supply) {
        Map<Long, List<Object>> packets = new TreeMap<>();
        try (supply) {
            while (supply.earliestUnreadNanos() != ChunkSupply.EXHAUSTED && packets.size() < MOST_PACKETS) {
                Chunk chunk = supply.take(buffer);
                if (chunk != null) {
                    chunk.forEachBatch(buffer.batch, batch -> note(batch, chunk.earliestNanos(), packets));
                }
            }
            return new Outcome(packets, supply.problems());
        }
    }

    private static void note(PacketBatch batch, long earliestNanos, Map<Long, List<Object>> packets) {
        Frames frames = batch.frames();
        for (int i = 0; i < batch.size(); i++) {
            long nanos = batch.timestampNanos[i];
            if (earliestNanos < 0 || nanos < earliestNanos || nanos == Long.MAX_VALUE) {
                throw new AssertionError("a packet at " + nanos + " in a chunk from " + earliestNanos);
            }
            int content = Arrays.hashCode(Memory.read(frames.address[i], frames.capturedLength[i]));
            Object origin = batch.interfaces.isEmpty()
                    ? ""
                    : List.of(batch.interfaces.get(batch.interfaceIndex[i]), batch.direction[i]);
            packets.put(
                    frames.address[i] + batch.positionBias,
                    List.of(nanos, frames.wireLength[i], frames.linkType[i], content, origin));
        }
    }

    private static byte[] pcap(ByteOrder order, boolean nanoseconds) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var out = new PcapWriter(bytes, order, nanoseconds, PcapWriter.ETHERNET, nanoseconds ? 100 : 20)) {
            out.write(2_000_000_000, FRAME);
            out.write(1_000_000_000, FRAME);
            out.write(1_500_000_000, Frame.payload(0));
        }
        return bytes.toByteArray();
    }

    private byte[] pcapng(ByteOrder order) throws IOException {
        Path file = scratch.resolve("seed.pcapng");
        try (var out = new PcapngWriter(file)) {
            out.section(order);
            out.describeInterface(PcapWriter.ETHERNET, "eth0", 9, 0);
            out.packet(0, 5, 1, FRAME);
            out.describeInterface(101, "tun0", 0x8a, 1000);
            out.packet(1, 7, 0, FRAME);
            out.simplePacket(FRAME);
            // An obsolete packet block, and one of no known type.
            out.block(2, ByteBuffer.allocate(20));
            out.block(99, ByteBuffer.allocate(8));
            out.section(order);
            out.describeInterface(113, "any", 12, 0);
            out.packet(0, 9000, 2, FRAME);
        }
        return Files.readAllBytes(file);
    }
}
