package io.tapscope.capture.live;

import io.tapscope.capture.field.InterfaceSets;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.filter.Instruction;
import io.tapscope.capture.linux.Devices;
import io.tapscope.capture.linux.PacketSocket;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** An interface on Linux, with a ring for each capture thread. If the interface is made anew, so are the rings. */
final class LinuxLink implements Link {
    private static final int FEWEST_BLOCKS = 8;
    private static final int POSITION_BITS = 54;
    private static final Devices.Device ALL = new Devices.Device(0, true, true);

    private final String name;
    private final int number;
    private final LiveOptions options;
    private final List<Instruction> userFilter;
    private final Devices devices;
    private final List<Succession> taps;
    private List<PacketSocket> sockets = List.of();
    private long[] program = KernelFilter.NOTHING;
    private int ownProgram = -1;
    private int boundIndex = -1;
    private boolean wasDown;

    /** Of packets with the same time, those of the link with the lower {@code number} come first. */
    LinuxLink(String name, int number, LiveOptions options) throws IOException {
        this.name = name;
        this.number = number;
        this.options = options;
        userFilter = options.filter() == null ? List.of() : options.filter().forEthernet();
        taps = Stream.generate(Succession::new).limit(options.threads()).toList();
        // A missing privilege must show now, even if the interface is down.
        new PacketSocket(name).close();
        devices = new Devices();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Tap tap(int thread) {
        return taps.get(thread);
    }

    @Override
    public synchronized void require(boolean wholeFrames) throws IOException {
        boolean inKernel = KernelFilter.canHold(userFilter) && (options.filter() == null || !userFilter.isEmpty());
        long[] wanted = inKernel ? KernelFilter.of(userFilter, wholeFrames) : KernelFilter.of(List.of(), true);
        if (!Arrays.equals(wanted, program)) {
            program = wanted;
            attach(sockets);
        }
    }

    @Override
    public synchronized void filterWith(int descriptor) throws IOException {
        if (descriptor != ownProgram) {
            ownProgram = descriptor;
            try {
                attach(sockets);
            } catch (IOException refused) {
                ownProgram = -1;
                attach(sockets);
                throw refused;
            }
        }
    }

    @Override
    public synchronized boolean check() throws IOException {
        Devices.Device device = name.equals(InterfaceSets.ANY) ? ALL : devices.find(name);
        boolean broken = wasDown || (!sockets.isEmpty() && sockets.getFirst().takeOutage());
        wasDown = true;
        if (device != null
                && device.isEnabled()
                && (device.index() != boundIndex || sockets.getFirst().isUnbound())) {
            broken |= boundIndex >= 0;
            open(device.index());
        }
        wasDown = device == null || !device.hasCarrier();
        return !broken && !wasDown;
    }

    @Override
    public void close() {
        taps.forEach(Succession::close);
        devices.close();
    }

    private void attach(List<PacketSocket> all) throws IOException {
        for (PacketSocket socket : all) {
            if (ownProgram < 0) {
                socket.attach(program);
            } else {
                socket.attach(ownProgram);
            }
        }
    }

    /** Until all sockets share the frames, each would get them all, so they take none. */
    private void open(int index) throws IOException {
        int blocks = Math.clamp(options.bufferBytes() / PacketSocket.BLOCK_BYTES / taps.size(), FEWEST_BLOCKS, 1 << 14);
        List<PacketSocket> opened = new ArrayList<>();
        try {
            for (int thread = 0; thread < taps.size(); thread++) {
                opened.add(new PacketSocket(name));
                opened.getLast().attach(KernelFilter.NOTHING);
                opened.getLast().map(blocks);
                opened.getLast().bind(index, options.promiscuous());
            }
            if (opened.size() > 1) {
                PacketSocket.fanOut(opened);
            }
            attach(opened);
        } catch (IOException failure) {
            opened.forEach(PacketSocket::close);
            throw failure;
        }
        // The old interface may live on under another name.
        for (PacketSocket old : sockets) {
            old.attach(KernelFilter.NOTHING);
        }
        sockets = opened;
        boundIndex = index;
        IntFunction<String> names = index == 0 ? devices::nameOf : _ -> name;
        for (int thread = 0; thread < taps.size(); thread++) {
            taps.get(thread).rings.add(new RingReader(opened.get(thread), names, (long) number << POSITION_BITS));
        }
    }

    /** The rings that one thread has had for this link. It reads each to its end, and then goes on with the next. */
    private static final class Succession implements Tap {
        private final Queue<RingReader> rings = new ConcurrentLinkedQueue<>();
        private long dropsOfOldRings;

        @Override
        public void read(PacketBatch batch) {
            RingReader ring = rings.peek();
            if (ring == null) {
                batch.filled(0);
                return;
            }
            ring.read(batch);
            if (batch.size() == 0 && rings.size() > 1 && ring.caughtUpTo(1) != 0) {
                dropsOfOldRings += ring.takeDrops();
                rings.remove().socket().close();
                read(batch);
            }
        }

        @Override
        public long caughtUpTo(long nowNanos) {
            RingReader ring = rings.peek();
            return ring == null ? nowNanos : ring.caughtUpTo(nowNanos);
        }

        @Override
        public long takeDrops() {
            RingReader ring = rings.peek();
            long drops = dropsOfOldRings + (ring == null ? 0 : ring.takeDrops());
            dropsOfOldRings = 0;
            return drops;
        }

        void close() {
            rings.forEach(ring -> ring.socket().close());
        }
    }
}
