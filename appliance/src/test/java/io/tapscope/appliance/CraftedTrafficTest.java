package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Packets that are made to collide under a hash that has no seed, or mixes one in badly. */
class CraftedTrafficTest {
    private static final long GOLDEN_RATIO = 0x9e37_79b9_7f4a_7c15L;

    @TempDir
    Path directory;

    /** A program gives a packet to the host when the first 16 places of its key are taken by others. */
    @Test
    void sourcesCannotCrowdEachOtherOutOfACardsTable() throws IOException {
        byte[] victim = IpAddress.parse("2001:db8::1").bytes();
        List<Frame> packets = new ArrayList<>();
        for (long high = 1; high <= 500; high++) {
            // The last word of the key cancels all that came before it.
            long low = unseeded(unseeded(GOLDEN_RATIO, IpAddress.V6), high);
            byte[] source = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
            packets.add(Frame.payload(10).udp(1, 2).ip(source, victim, 64));
        }
        Path stats = directory.resolve("stats.json");
        String rows = Invocation.of(
                        "run",
                        "-r",
                        Replay.capture(directory.resolve("crafted.pcap"), 1000, packets),
                        "--offload",
                        "sim",
                        "--stats",
                        stats,
                        "-e",
                        "SELECT srcIP, count(*) FROM IP GROUP BY srcIP")
                .rows();
        assertThat(rows.lines()).hasSize(1 + packets.size());
        assertThat(JsonParser.parseString(Files.readString(stats))
                        .getAsJsonObject()
                        .get("packets_to_host")
                        .getAsLong())
                .isLessThan(10);
    }

    @Test
    void aFramesFirstBitCannotMakeUpForItsLengthInTheSearchForCopies() throws IOException {
        Path file = directory.resolve("frames.pcap");
        try (var out = new PcapWriter(file, PcapWriter.ETHERNET)) {
            for (int i = 0; i < 100; i++) {
                out.write(i, Frame.payload(100 + i).as(0x88b5).ethernet().patch(0, i % 2 == 0 ? "02" : "03"));
            }
        }
        assertThat(Invocation.of("run", "-r", file, "--dedup", "1ms", "-e", "SELECT count(*) AS n FROM Packets")
                        .rows())
                .isEqualTo("n\n100\n");
    }

    private static long unseeded(long hash, long word) {
        long product = (hash ^ word) * GOLDEN_RATIO;
        return product ^ product >>> 32;
    }
}
