package io.tapscope.appliance.sink;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Type;
import io.tapscope.rts.sink.Ledger;
import io.tapscope.rts.sink.Sink;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Exports rows as IPFIX over UDP, at a pace that a collector can follow. Each message has its own templates, so a
 * collector that restarts or misses one can read the next.
 */
final class IpfixSink implements Sink {
    private static final int VERSION = 10;
    private static final int TEMPLATE_SET = 2;
    private static final int HEADER_BYTES = 16;

    /** Within the least MTU of IPv6. */
    private static final int MESSAGE_BYTES = 1232;

    /** How long the refusal of a collector's host may take to arrive. */
    private static final long DOUBT_NANOS = 200_000_000;

    private final URI collector;
    private final IpfixRecords forward;
    private final IpfixRecords reverse;
    private final @Nullable Slot packetsBack;
    private final int domain;
    private final long gapNanos;
    private final ByteBuffer message = ByteBuffer.allocate(2 * MESSAGE_BYTES);
    private final BitSet described = new BitSet();
    private @Nullable DatagramChannel channel;
    private @Nullable Ledger ledger;
    private int setStart;
    private int records;
    private int sequence;
    private long dueNanos;
    private long sentPosition;
    private long doubtedPosition;
    private long doubtedNanos;

    IpfixSink(URI collector, SinkText text, Subject subject) {
        this.collector = collector;
        forward = new IpfixRecords(subject, false);
        reverse = new IpfixRecords(subject, true);
        packetsBack = forward.slot("src_packets", Type.INT) == null ? null : forward.slot("dest_packets", Type.INT);
        // A collector tells the templates of two queries on one host apart by this alone.
        domain = (int) text.count("domain", subject.query().hashCode() & Integer.MAX_VALUE, 0xffff_ffffL);
        gapNanos = 1_000_000_000 / text.count("rate", 10_000, 1_000_000);
    }

    @Override
    public void open(Ledger progress) throws IOException {
        InetSocketAddress address =
                new InetSocketAddress(InetAddress.getByName(collector.getHost()), collector.getPort());
        ledger = progress;
        sentPosition = -1;
        doubtedPosition = -1;
        dueNanos = System.nanoTime();
        channel = DatagramChannel.open();
        channel.connect(address).configureBlocking(false);
        restart();
    }

    @Override
    public void write(TupleBatch rows, long position, long clockNanos) throws IOException, InterruptedException {
        for (int i = 0; i < rows.size(); i++) {
            add(forward, rows.row(i), clockNanos);
            if (packetsBack != null && packetsBack.lane(0).read(rows.row(i)) != 0) {
                add(reverse, rows.row(i), clockNanos);
            }
        }
        send();
        sentPosition = position + rows.size();
        advance(clockNanos);
    }

    /** UDP confirms nothing, so rows count as delivered once no refusal has come for a while. */
    @Override
    public void advance(long clockNanos) throws IOException {
        transfer(socket -> socket.read(ByteBuffer.allocate(1)));
        if (doubtedPosition >= 0 && System.nanoTime() - doubtedNanos >= DOUBT_NANOS) {
            requireNonNull(ledger).acknowledge(doubtedPosition);
            doubtedPosition = -1;
        }
        if (doubtedPosition < 0) {
            doubtedPosition = sentPosition;
            doubtedNanos = System.nanoTime();
            sentPosition = -1;
        }
    }

    @Override
    public void finish() throws IOException {
        doubtedPosition = Math.max(doubtedPosition, sentPosition);
        doubtedNanos = System.nanoTime();
        sentPosition = -1;
        while (doubtedPosition >= 0 && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(DOUBT_NANOS / 10);
            advance(0);
        }
    }

    @Override
    public void close() {
        CloseHelper.quietClose(channel);
    }

    private void add(IpfixRecords way, long row, long clockNanos) throws IOException, InterruptedException {
        int before = message.position();
        int template = way.templateOf(row);
        if (!described.get(template)) {
            message.putShort((short) TEMPLATE_SET).putShort((short) 0);
            way.putTemplate(row, message);
            message.putShort(before + 2, (short) (message.position() - before));
            described.set(template);
        }
        int set = setStart;
        if (set == 0 || message.getShort(set) != template) {
            set = message.position();
            message.putShort((short) template).putShort((short) 0);
        }
        way.putRecord(row, clockNanos, message);
        if (message.position() > MESSAGE_BYTES) {
            message.position(before);
            send();
            add(way, row, clockNanos);
        } else {
            message.putShort(set + 2, (short) (message.position() - set));
            setStart = set;
            records++;
        }
    }

    private void send() throws IOException, InterruptedException {
        // After a pause it may catch up by a millisecond, which is about how coarsely a thread sleeps.
        dueNanos = Math.max(dueNanos + gapNanos, System.nanoTime() - 1_000_000);
        Thread.sleep(Duration.ofNanos(Math.max(0, dueNanos - System.nanoTime())));
        message.flip().putShort(0, (short) VERSION).putShort(2, (short) message.limit());
        message.putInt(4, (int) Instant.now().getEpochSecond())
                .putInt(8, sequence)
                .putInt(12, domain);
        while (transfer(socket -> socket.write(message)) == 0) {
            Thread.sleep(1);
        }
        sequence += records;
        restart();
    }

    private void restart() {
        message.clear().position(HEADER_BYTES);
        described.clear();
        setStart = 0;
        records = 0;
    }

    private int transfer(Transfer transfer) throws IOException {
        try {
            return transfer.on(requireNonNull(channel));
        } catch (PortUnreachableException refused) {
            throw new IOException("no collector listens at its destination", refused);
        }
    }

    @FunctionalInterface
    private interface Transfer {
        int on(DatagramChannel socket) throws IOException;
    }
}
