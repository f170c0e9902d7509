package io.tapscope.offload.device;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.Label;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.field.Origin;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.filter.Instruction;
import io.tapscope.offload.bpf.Machine;
import io.tapscope.offload.bpf.Program;
import io.tapscope.offload.generate.Hook;
import io.tapscope.offload.generate.MapLayout;
import io.tapscope.offload.generate.Target;
import io.tapscope.offload.option.CardProfile;
import io.tapscope.offload.option.CardReport;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import java.util.ArrayList;
import java.util.List;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** A card that interprets the socket filter's program on the capture thread, and charges it for each instruction. */
public final class SimulatedCard implements Device {
    private static final int CONTEXT_BYTES = 64;
    private static final int FIRST_INDEX = 2;
    private static final int MOST_INSTRUCTIONS = Short.MAX_VALUE;
    private static final int ETHERNET = LinkType.ETHERNET.code();
    private static final int NO_DIRECTION = 255;
    private static final long TICK_NANOS = 4_000_000;

    private final CardProfile profile;
    private final Target target;
    private final CardQueue queue;
    private final Allocator memory = new Allocator(Budget.unlimited());
    private final long map;
    private final long context;
    private final List<@Nullable Label> interfaces = new ArrayList<>();
    private final PacketBatch passed = new PacketBatch();
    private final int[] passedIndexes = new int[Batch.CAPACITY];
    private @Nullable Machine loaded;
    private @Nullable Machine running;

    // The frame at hand.
    private long frame;
    private int captured;
    private long nanos;
    private int processor;
    private long frameCycles;

    private long packets;
    private long drops;
    private long cycles;
    private long bytesIn;
    private long bytesToHost;

    /** Packets arrive at {@code speed} times their own pace or, if that is 0, whenever the card is ready. */
    public SimulatedCard(CardProfile profile, List<Instruction> filter, double speed) {
        this.profile = profile;
        target = targetOf(profile, filter);
        queue = new CardQueue(profile, speed);
        int mapBytes = BitUtil.align(target.memoryBytes(), Long.BYTES);
        map = memory.allocate(mapBytes + CONTEXT_BYTES);
        context = map + mapBytes;
        Memory.zero(map, mapBytes + CONTEXT_BYTES);
    }

    public static Target targetOf(CardProfile profile, List<Instruction> filter) {
        int bytes = profile.memoryBytes() - profile.bufferBytes();
        String name = "a simulated card (%d x %d MHz, %d KiB)"
                .formatted(profile.processors(), profile.megahertz(), profile.memoryBytes() >> 10);
        return new Target(
                name,
                Hook.SOCKET,
                profile.processors(),
                Math.min(MOST_INSTRUCTIONS, bytes / 2 / Long.BYTES),
                bytes,
                true,
                filter);
    }

    /** The packets that reach the host, valid until the next call. The host may empty tables {@code afterEach}. */
    public PacketBatch sift(PacketBatch batch, Runnable afterEach) {
        int count = 0;
        for (int i = batch.from(); i < batch.to(); i++) {
            captured = batch.frames().capturedLength[i];
            int wire = Math.max(captured, batch.frames().wireLength[i]);
            int free = queue.admit(batch.timestampNanos[i], wire);
            if (free < 0) {
                drops++;
                continue;
            }
            processor = free;
            frameCycles = profile.packetCycles();
            int kept = run(batch, i);
            if (kept > 0) {
                passedIndexes[count++] = i;
                bytesToHost += Math.min(kept, wire);
            }
            packets++;
            bytesIn += wire;
            charge(frameCycles + (kept > 0 ? profile.packetCycles() : 0));
            afterEach.run();
        }
        return passed.gather(batch, passedIndexes, count);
    }

    @Override
    public void chargeForRows(long bytes) {
        bytesToHost += bytes;
        charge(profile.packetCycles() + bytes / Long.BYTES * profile.costs().access());
    }

    public long drops() {
        return drops;
    }

    /** Any thread may ask, and get slightly old values. */
    public CardReport report() {
        double each = packets == 0 ? 0 : (double) cycles / (double) packets;
        double available = queue.availableCycles();
        return new CardReport(
                drops,
                bytesIn,
                bytesToHost,
                each,
                available == 0 ? 0 : (double) cycles / available,
                packets == 0 ? 0 : 1e6 * profile.processors() * profile.megahertz() / each);
    }

    @Override
    public Target target() {
        return target;
    }

    @Override
    public void load(@Nullable Program program) {
        loaded = program == null
                ? null
                : new Machine(program, map, context + CONTEXT_BYTES, profile.costs(), this::help);
    }

    @Override
    public void swap() {
        running = loaded;
    }

    @Override
    public long map() {
        return map;
    }

    @Override
    public void awaitRuns() {}

    @Override
    public void refresh(Runnable beforeRenaming) {}

    @Override
    public @Nullable Label nameOf(Origin field, long number) {
        return field == Origin.Derived.INTERFACE
                ? interfaces.get((int) number - FIRST_INDEX)
                : number == NO_DIRECTION ? null : Hook.direction(number);
    }

    @Override
    public void close() {
        memory.close();
    }

    private int run(PacketBatch batch, int i) {
        Frames frames = batch.frames();
        if (running == null || frames.linkType[i] != ETHERNET || frames.wireLength[i] < captured) {
            return Integer.MAX_VALUE;
        }
        boolean named = !batch.interfaces.isEmpty();
        Label iface = named ? batch.interfaces.get(batch.interfaceIndex[i]) : null;
        if (!interfaces.contains(iface)) {
            interfaces.add(iface);
        }
        int index = FIRST_INDEX + interfaces.indexOf(iface);
        int direction = named ? batch.direction[i] : 0;
        Memory.putHalfWord(map + MapLayout.interfacePlace(index), index);
        Memory.putHalfWord(context + Hook.INTERFACE, index);
        Memory.putHalfWord(context + Hook.LENGTH, frames.wireLength[i]);
        Memory.putHalfWord(
                context + Hook.PACKET_TYPE,
                direction == 0 ? NO_DIRECTION : direction == PacketBatch.OUTBOUND ? Hook.OUTGOING : 0);
        frame = frames.address[i];
        nanos = batch.timestampNanos[i];
        int kept = running.run(context);
        frameCycles += running.cycles();
        return kept;
    }

    private long help(int helper, long[] arguments) {
        return switch (helper) {
            case Hook.GET_PROCESSOR -> processor;
            case Hook.GET_TICKS -> 1 + nanos / TICK_NANOS;
            case Hook.GET_ATOMIC_TIME -> nanos;
            case Hook.LOAD_BYTES -> copy(arguments[2], arguments[3], arguments[4]);
            default -> throw new IllegalStateException("the card has no helper " + helper);
        };
    }

    private long copy(long offset, long to, long bytes) {
        if (offset + bytes > captured) {
            return -1;
        }
        Memory.copyText(frame + offset, to, bytes);
        frameCycles += 2 * Math.ceilDiv(bytes, Long.BYTES) * profile.costs().access();
        return 0;
    }

    private void charge(long spent) {
        cycles += spent;
        queue.occupy(processor, spent);
    }
}
