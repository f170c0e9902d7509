package io.tapscope.offload.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapscope.appliance.HeaderTraffic;
import io.tapscope.appliance.Prerequisites;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.field.InterfaceSets;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.linux.Libc;
import io.tapscope.codegen.analyze.Catalog;
import io.tapscope.codegen.analyze.Surroundings;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Splitter;
import io.tapscope.codegen.table.Library;
import io.tapscope.offload.bpf.Assembler;
import io.tapscope.offload.bpf.Program;
import io.tapscope.offload.bpf.Register;
import io.tapscope.offload.generate.Hook;
import io.tapscope.offload.generate.Image;
import io.tapscope.offload.generate.MapLayout;
import io.tapscope.offload.generate.Table;
import io.tapscope.offload.option.CardProfile;
import io.tapscope.offload.place.Planner;
import io.tapscope.offload.split.Abilities;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The simulator against the kernel's own test run of the same programs. */
class KernelAgreementTest {
    private static final int TEST_RUN = 10;
    private static final int ETHERNET_BYTES = 14;
    private static final long NANOS = 1_700_000_000_500_000_000L;
    private static final CardProfile CARD = CardProfile.parse("memory=256k,processors=1");

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void bothPassTheSameFramesAndFillTheSameTables(int seed) throws Exception {
        Prerequisites.root();
        Prerequisites.tool("taskset");
        // The card has one processor, so the kernel must use its first.
        FutureTask<Long> pinned = new FutureTask<>(() -> {
            TestHosts.run(
                    "taskset -pc 0 " + Path.of("/proc/thread-self").toRealPath().getFileName());
            HeaderTraffic random = new HeaderTraffic(seed);
            long kept = 0;
            for (int i = 0; i < 30; i++) {
                kept += compare(random.query("time / 7"), random);
            }
            return kept;
        });
        new Thread(pinned).start();
        assertThat(pinned.get()).isGreaterThan(2000);
    }

    @Test
    void aProgramThatTheVerifierRefusesIsReportedInItsWords() {
        Prerequisites.root();
        Program wrong = new Assembler().move(Register.R1, Register.R7).exit(0).assemble();
        assertThatThrownBy(() -> Bpf.load(Hook.SOCKET, wrong.linkedTo(0)))
                .hasMessageContaining("the kernel refused the program")
                .hasMessageContaining("R7");
    }

    /** Returns how many frames were kept from the host. */
    private static long compare(String gsql, HeaderTraffic random) throws IOException {
        try (var card = new SimulatedCard(CARD, List.of(), 0);
                var memory = new Allocator(Budget.unlimited())) {
            int bytes = card.target().memoryBytes();
            Image image = new Planner(card.target(), false, 1)
                    .place(Planner.piecesOf(nodesOf(gsql)))
                    .image();
            card.load(image.program());
            card.swap();
            int descriptor = Bpf.createMap(bytes);
            long map = Libc.CALLS.mmap(0, bytes, 3, 1, descriptor, 0);
            int program = Bpf.load(Hook.SOCKET, image.program().linkedTo(descriptor));
            for (long each : new long[] {map, card.map()}) {
                Memory.putWord(each + MapLayout.REVISION, 1);
                image.parameters().values().forEach(offset -> Memory.putWord(each + offset, 1));
            }
            // A test run comes from loopback, and the card's first interface is the next.
            Memory.putHalfWord(map + MapLayout.interfacePlace(1), 1);
            long kept = 0;
            for (int i = 0; i < 200; i++) {
                byte[] frame = random.frame().bytes(Integer.MAX_VALUE);
                long data = memory.copyOf(ByteBuffer.allocate(ETHERNET_BYTES + frame.length)
                        .put(ETHERNET_BYTES, frame)
                        .array());
                boolean passes = runInKernel(program, map, data, ETHERNET_BYTES + frame.length) > 0;
                assertThat(card.sift(batchOf(data + ETHERNET_BYTES, frame.length), () -> {})
                                        .size()
                                > 0)
                        .as(gsql)
                        .isEqualTo(passes);
                kept += passes ? 0 : 1;
            }
            for (Table table : image.tables()) {
                if (table.grouping().keys().stream().noneMatch(Abilities::isName)) {
                    assertThat(Memory.read(card.map() + table.offset(), table.partBytes()))
                            .as(gsql)
                            .isEqualTo(Memory.read(map + table.offset(), table.partBytes()));
                }
            }
            Libc.CALLS.munmap(map, bytes);
            Libc.CALLS.close(program);
            Libc.CALLS.close(descriptor);
            return kept;
        }
    }

    /** The kernel takes off a first Ethernet header. Its clock is set to the card's, half a second from any edge. */
    private static int runInKernel(int program, long map, long data, int length) throws IOException {
        long[] now = new long[2];
        Libc.CALLS.clockGetTime(11, now);
        Memory.putWord(map + MapLayout.CLOCK_OFFSET, NANOS - now[0] * 1_000_000_000 - now[1]);
        ByteBuffer request =
                Bpf.attributes().putInt(0, program).putInt(8, length).putLong(16, data);
        Bpf.call(TEST_RUN, request, "cannot run the program");
        return request.getInt(4);
    }

    private static PacketBatch batchOf(long frame, int length) {
        PacketBatch batch = new PacketBatch();
        batch.frames().address[0] = frame;
        batch.frames().capturedLength[0] = length;
        batch.frames().wireLength[0] = length;
        batch.frames().linkType[0] = LinkType.ETHERNET.code();
        batch.timestampNanos[0] = NANOS;
        batch.filled(1);
        return batch;
    }

    private static List<NodePlan> nodesOf(String gsql) {
        Surroundings plain = new Surroundings(
                InterfaceSets.NONE,
                _ -> null,
                List.of(),
                new Library(List.of(), false),
                Surroundings.extensionsOf(Table.class.getClassLoader()));
        return Splitter.split(
                        new Catalog(plain, 1).analyze(List.of(Script.of(gsql))).getFirst())
                .nodes();
    }
}
