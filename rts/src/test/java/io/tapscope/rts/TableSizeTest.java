package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.registry.node.NodeCounters;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A low-level table's size follows how often its rows find their groups. */
class TableSizeTest {
    private static final int PACKETS = 600_000;

    @TempDir
    Path directory;

    @Test
    void itGrowsToHoldKeysThatRecurAndStaysSmallUnderAFloodOfNewOnes() throws IOException {
        assertThat(lowLevel(100_000).counters().evictions).isZero();
        NodeCounters flooded = lowLevel(Integer.MAX_VALUE).counters();
        assertThat(flooded.rowsOut - flooded.evictions)
                .as("the groups that it held at the end")
                .isLessThan(20_000);
    }

    private NodeStatus lowLevel(int sources) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        Path file = directory.resolve("sources.pcap");
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int i = 0; i < PACKETS; i++) {
                byte[] source =
                        ByteBuffer.allocate(4).putInt(random.nextInt(sources)).array();
                out.write(
                        Runs.SECOND,
                        Frame.payload(0).udp(1, 2).ip(source, new byte[4], 64).ethernet());
            }
        }
        List<List<Object>> rows = new ArrayList<>();
        Summary summary = Runs.run(
                Tapscope.open(List.of(file), Settings.defaults().withThreads(1).withMemoryBytes(1L << 30)),
                "SELECT sum(n) FROM (SELECT count(*) AS n FROM IP GROUP BY srcIP)",
                rows);
        assertThat(rows).containsExactly(List.of((long) PACKETS));
        return summary.nodes().getFirst();
    }
}
