package io.tapscope.capture.live;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.Label;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.format.RecordReader;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcap4j.core.NotOpenException;
import org.pcap4j.core.PcapHandle;
import org.pcap4j.core.PcapNativeException;
import org.pcap4j.core.PcapNetworkInterface;
import org.pcap4j.core.Pcaps;
import org.pcap4j.core.RawPacketListener;

/** An interface on a system other than Linux, through libpcap. One thread reads it, and whole frames are copied. */
final class PcapLink implements Link, Tap {
    private static final int TIMEOUT_MILLIS = 10;

    /** libpcap does not say whether it holds packets back, only for how long it may. */
    private static final long HELD_BACK_NANOS = 5 * TIMEOUT_MILLIS * 1_000_000L;

    private static final int PACKETS_PER_READ = 64;

    private final String name;
    private final LiveOptions options;
    private final List<Label> names;
    private final Allocator memory = new Allocator(Budget.unlimited());
    private final long copies =
            memory.allocate((long) PACKETS_PER_READ * (Frames.HEADROOM + RecordReader.MAX_PACKET_BYTES));
    private @Nullable PcapHandle handle;
    private int linkCode;
    private int count;
    private long copiedBytes;
    private long position;
    private long dropsSoFar;
    private boolean wasDown;

    PcapLink(String name, LiveOptions options) {
        this.name = name;
        this.options = options;
        names = List.of(Label.of(name));
    }

    static List<NetworkPort> list() throws IOException {
        try {
            return Pcaps.findAllDevs().stream()
                    .map(port -> new NetworkPort(
                            port.getName(),
                            port.isUp(),
                            port.isRunning(),
                            port.getAddresses().stream()
                                    .map(address -> address.getAddress())
                                    .toList()))
                    .toList();
        } catch (PcapNativeException | LinkageError failure) {
            throw new IOException("cannot list the interfaces; is libpcap installed? " + failure.getMessage(), failure);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Tap tap(int thread) {
        return this;
    }

    @Override
    public void require(boolean wholeFrames) {}

    @Override
    public synchronized boolean check() throws IOException {
        boolean unbroken = !wasDown;
        if (handle == null) {
            open();
        }
        wasDown = false;
        return unbroken;
    }

    @Override
    public synchronized void read(PacketBatch batch) {
        PcapHandle reading = handle;
        position += copiedBytes;
        copiedBytes = 0;
        count = 0;
        try {
            if (reading != null) {
                reading.dispatch(PACKETS_PER_READ, (RawPacketListener) bytes -> add(bytes, reading, batch));
            }
        } catch (PcapNativeException | NotOpenException | InterruptedException outage) {
            closeHandle();
        }
        batch.interfaces = names;
        batch.positionBias = position - copies;
        batch.filled(count);
    }

    @Override
    public long caughtUpTo(long nowNanos) {
        return nowNanos - HELD_BACK_NANOS;
    }

    @Override
    public synchronized long takeDrops() {
        long before = dropsSoFar;
        try {
            dropsSoFar = handle == null ? before : handle.getStats().getNumPacketsDropped();
        } catch (PcapNativeException | NotOpenException outage) {
            closeHandle();
        }
        return Integer.toUnsignedLong((int) (dropsSoFar - before));
    }

    @Override
    public synchronized void close() {
        closeHandle();
        memory.close();
    }

    private void open() throws IOException {
        try {
            handle = new PcapHandle.Builder(name)
                    .snaplen(RecordReader.MAX_PACKET_BYTES)
                    .promiscuousMode(
                            options.promiscuous()
                                    ? PcapNetworkInterface.PromiscuousMode.PROMISCUOUS
                                    : PcapNetworkInterface.PromiscuousMode.NONPROMISCUOUS)
                    .timeoutMillis(TIMEOUT_MILLIS)
                    .bufferSize((int) Math.min(options.bufferBytes(), Integer.MAX_VALUE))
                    .build();
            handle.setBlockingMode(PcapHandle.BlockingMode.NONBLOCKING);
        } catch (PcapNativeException | NotOpenException refused) {
            throw new IOException(
                    "cannot capture on " + name + ": " + refused.getMessage()
                            + "; the user needs read access to /dev/bpf*",
                    refused);
        }
        int linkNumber = handle.getDlt().value();
        LinkType link = LinkType.of(linkNumber);
        if (link == null) {
            closeHandle();
            throw new IOException("cannot capture on " + name + ": link type " + linkNumber + " is not supported");
        }
        linkCode = link.code();
        dropsSoFar = 0;
    }

    private void add(byte[] bytes, PcapHandle from, PacketBatch batch) {
        Frames frames = batch.frames();
        Instant time = from.getTimestamp().toInstant();
        frames.address[count] = copies + copiedBytes + Frames.HEADROOM;
        copiedBytes += Frames.HEADROOM + bytes.length;
        Memory.write(bytes, bytes.length, frames.address[count]);
        frames.capturedLength[count] = bytes.length;
        frames.wireLength[count] = from.getOriginalLength();
        frames.linkType[count] = linkCode;
        batch.timestampNanos[count++] = time.getEpochSecond() * 1_000_000_000 + time.getNano();
    }

    private void closeHandle() {
        if (handle != null) {
            handle.close();
        }
        handle = null;
        wasDown = true;
    }
}
