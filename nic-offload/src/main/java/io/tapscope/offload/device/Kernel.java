package io.tapscope.offload.device;

import io.tapscope.capture.decode.Label;
import io.tapscope.capture.field.InterfaceSets;
import io.tapscope.capture.field.Origin;
import io.tapscope.capture.filter.Instruction;
import io.tapscope.capture.linux.Devices;
import io.tapscope.capture.linux.Libc;
import io.tapscope.capture.linux.SystemCalls;
import io.tapscope.capture.live.LiveSource;
import io.tapscope.capture.live.NetworkPort;
import io.tapscope.offload.bpf.Program;
import io.tapscope.offload.generate.Hook;
import io.tapscope.offload.generate.MapLayout;
import io.tapscope.offload.generate.Target;
import io.tapscope.registry.memory.Memory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * The Linux kernel, which runs a program as the filter of the capture's own sockets or at the XDP hook. Only
 * descriptors hold the program and its map, so nothing outlives the process.
 */
public final class Kernel implements Device {
    /** The verifier takes longer than a query may to start on many more. */
    private static final int MOST_INSTRUCTIONS = 4000;

    private static final long BYTES_PER_PROCESSOR = 32 << 20;
    private static final long MOST_BYTES = 256 << 20;
    private static final int PAGE_BYTES = 64 << 10;
    private static final int READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final int CLOCK_TAI = 11;

    private final LiveSource source;
    private final Target target;
    private final Devices devices;
    private final @Nullable TapPorts ports;
    private final Map<Long, Label> interfaces = new HashMap<>();
    private int innerMap = -1;
    private int outerMap = -1;
    private int mapDescriptor = -1;
    private long map;
    private int loaded = -1;
    private int running = -1;

    /** Throws if the process may not use eBPF. */
    public Kernel(LiveSource source, Target target) throws IOException {
        this.source = source;
        this.target = target;
        devices = new Devices();
        try {
            ports = target.hook() == Hook.XDP ? new TapPorts(source.names(), devices) : null;
            innerMap = Bpf.createMap(Long.BYTES);
            outerMap = Bpf.createMapOfMaps(innerMap);
        } catch (IOException | IllegalArgumentException refused) {
            close();
            throw refused;
        }
    }

    /** Its map takes at most an eighth of {@code memoryBytes}, beyond the least that it needs. */
    public static Target targetOf(Hook hook, long memoryBytes, List<Instruction> filter) throws IOException {
        if (!NetworkPort.usesRings()) {
            throw new IOException("only Linux's own capture runs queries in the kernel");
        }
        String online =
                Files.readAllLines(Path.of("/sys/devices/system/cpu/online")).getFirst();
        int processors = Integer.parseInt(online.replaceFirst(".*[-,]", "")) + 1;
        long bytes = Math.min(Math.min(MOST_BYTES, memoryBytes / 8), processors * BYTES_PER_PROCESSOR);
        int mapBytes = BitUtil.align((int) Math.max(bytes, (long) processors * PAGE_BYTES), PAGE_BYTES);
        return new Target(
                hook == Hook.XDP ? "XDP" : "the kernel", hook, processors, MOST_INSTRUCTIONS, mapBytes, false, filter);
    }

    /** Throws what the constructor would for lack of a privilege. */
    public static void checkPermission() throws IOException {
        Libc.CALLS.close(Bpf.createMap(Long.BYTES));
    }

    @Override
    public Target target() {
        return target;
    }

    @Override
    public synchronized void load(@Nullable Program program) throws IOException {
        if (program != null && map == 0) {
            release(mapDescriptor);
            mapDescriptor = -1;
            mapDescriptor = Bpf.createMap(target.memoryBytes());
            map = SystemCalls.check(
                    Libc.CALLS.mmap(0, target.memoryBytes(), READ_WRITE, MAP_SHARED, mapDescriptor, 0),
                    "cannot map an eBPF map");
        }
        int next = program == null ? -1 : Bpf.load(target.hook(), program.linkedTo(mapDescriptor));
        release(loaded == running ? -1 : loaded);
        loaded = next;
    }

    @Override
    public synchronized void swap() throws IOException {
        int old = running;
        running = loaded;
        try {
            if (ports == null) {
                source.filterWith(running);
            }
            refresh(() -> {});
        } finally {
            release(old == running ? -1 : old);
        }
    }

    @Override
    public long map() {
        return map;
    }

    @Override
    public void awaitRuns() {
        try {
            Bpf.putMap(outerMap, innerMap);
        } catch (IOException refused) {
            throw new UncheckedIOException(refused);
        }
    }

    @Override
    public synchronized void refresh(Runnable beforeRenaming) throws IOException {
        if (running >= 0) {
            Memory.putWord(map + MapLayout.CLOCK_OFFSET, clockOffsetNanos());
            for (String name : source.names().contains(InterfaceSets.ANY) ? Devices.names() : source.names()) {
                Devices.Device device = devices.find(name);
                if (device != null && devices.hasEthernetFrames(name)) {
                    Label label = Label.of(name);
                    if (!interfaces.getOrDefault((long) device.index(), label).equals(label)) {
                        beforeRenaming.run();
                    }
                    interfaces.put((long) device.index(), label);
                    Memory.putHalfWord(map + MapLayout.interfacePlace(device.index()), device.index());
                }
            }
        }
        if (ports != null) {
            ports.run(running);
        }
    }

    @Override
    public synchronized @Nullable Label nameOf(Origin field, long number) {
        return field == Origin.Derived.INTERFACE ? interfaces.get(number) : Hook.direction(number);
    }

    @Override
    public synchronized void close() {
        if (ports != null) {
            ports.close();
        }
        if (map != 0) {
            Libc.CALLS.munmap(map, target.memoryBytes());
        }
        IntStream.of(loaded, running, mapDescriptor, outerMap, innerMap)
                .distinct()
                .forEach(Kernel::release);
        devices.close();
    }

    /** Atomic time follows every step of the host's clock, a whole number of leap seconds ahead of it. */
    private static long clockOffsetNanos() {
        long[] atomic = new long[2];
        long before;
        do {
            before = System.currentTimeMillis();
            Libc.CALLS.clockGetTime(CLOCK_TAI, atomic);
        } while (Math.abs(System.currentTimeMillis() - before) > 100);
        return Math.round((double) (before - atomic[0] * 1000 - atomic[1] / 1_000_000) / 1e3) * 1_000_000_000;
    }

    private static void release(int descriptor) {
        if (descriptor >= 0) {
            Libc.CALLS.close(descriptor);
        }
    }
}
