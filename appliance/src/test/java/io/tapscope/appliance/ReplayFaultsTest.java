package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.Summary;
import io.tapscope.rts.Tapscope;
import io.tapscope.traffic.Flood;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.PcapngWriter;
import io.tapscope.traffic.Talk;
import io.tapscope.traffic.TestHosts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Capture files from which other monitors have lost packets or bytes. */
class ReplayFaultsTest {
    private static final String TOTALS = "SELECT count(*), sum(total_length) FROM IP";

    @TempDir
    Path directory;

    @Test
    void anOffloadedSegmentWithoutAnIpLengthHasThatOfItsFrame() throws IOException {
        assertThat(Replay.of(TOTALS, capture("tso-ip-length-zero-http.pcap")).lines())
                .containsExactly("1,2016");
    }

    @Test
    void aFrameOfOver64KibCostsNoPacketAfterIt() throws IOException {
        Path joined = Files.copy(capture("tso-big-tcp-80k-frame.pcap"), directory.resolve("joined.pcap"));
        Files.write(joined, Files.readAllBytes(capture("snaplen-cut-tcp.pcap")), StandardOpenOption.APPEND);
        assertThat(Replay.of(TOTALS, joined).lines()).containsExactly("879," + (80_052 + 1_045_672));
    }

    @Test
    void theSnapLengthChangesNoTotal() throws IOException {
        assertThat(Replay.of(TOTALS, capture("snaplen-cut-tcp.pcap")).lines()).containsExactly("878,1045672");
        Prerequisites.tool("editcap");
        Path whole = capture("dns-udp-compression-mdns.pcap");
        Path cut = directory.resolve("cut.pcapng");
        TestHosts.run("editcap -s 96 " + whole + " " + cut);
        assertThat(Replay.of("SELECT max(caplen), max(len) > 96 FROM UDP", cut).lines())
                .containsExactly("96,true");
        for (String totals : List.of(
                "SELECT count(*), sum(len), sum(total_length), sum(data_length) FROM UDP",
                "SELECT count(*), sum(packets), sum(bytes) FROM Flows")) {
            assertThat(Replay.of(totals, cut).lines())
                    .isEqualTo(Replay.of(totals, whole).lines());
        }
    }

    @Test
    void whatTcpdumpWritesForAnyInterfaceIsDecoded() throws IOException {
        assertThat(Replay.of(
                                "SELECT count(*), count(icmp_type), count(arp_srcIP) FROM Packets",
                                capture("sll2-icmp-icmpv6-arp.pcap"))
                        .lines())
                .containsExactly("6,4,1");
    }

    @Test
    void ipIsFoundInPppoeAndTheRestIsCountedByItsReason() {
        Invocation run =
                Invocation.of("run", "-r", capture("pppoe-session-ipv6.pcap"), "-e", "SELECT count(*) AS n FROM IP");
        assertThat(run.rows()).isEqualTo("n\n25\n");
        assertThat(run.err()).contains("Read 65 packets", "skipped 40 not IP");
    }

    @Test
    void aReplayFarBeyondItsBuffersWaitsForASlowReader() throws IOException {
        Prerequisites.tool("capinfos");
        Path file = directory.resolve("large.pcap");
        new Flood(5_000_000, 1000, 1).write(file);
        long[] rows = {0};
        try (Tapscope tapscope =
                Tapscope.open(Source.files(List.of(file)), Settings.defaults().withMemoryBytes(32 << 20))) {
            tapscope.add("SELECT timestamp, srcIP, len FROM IP")
                    .subscribe(_ -> LockSupport.parkNanos(rows[0]++ % 2_000_000 == 0 ? 200_000_000 : 0));
            assertThat(tapscope.run().missesPackets()).isFalse();
        }
        assertThat(TestHosts.run("capinfos -T -r -c " + file)).endsWith("\t" + rows[0] + "\n");
    }

    @Test
    void whenTimeGoesBackByHoursAFileIsExactAndAPipeResumesAndCountsWhatIsLate() throws IOException {
        Path file = capture("time-out-of-order-ipsec.pcap");
        String gsql = "SELECT tb, count(*) AS n FROM Packets GROUP BY time/60 AS tb";
        List<List<String>> exact = Replay.of(gsql, file).rows();
        assertThat(exact).map(row -> Long.valueOf(row.getFirst())).isSorted().doesNotHaveDuplicates();
        assertThat(exact.stream()
                        .mapToLong(row -> Long.parseLong(row.getLast()))
                        .sum())
                .isEqualTo(834);

        List<Long> minutes = new ArrayList<>();
        long[] counted = {0};
        try (InputStream pipe = Files.newInputStream(file);
                Tapscope tapscope = Tapscope.open(Source.stream("pipe", pipe), Settings.defaults())) {
            tapscope.add(gsql).subscribe(row -> {
                minutes.add(row.getLong("tb"));
                counted[0] += row.getLong("n");
            });
            Summary summary = tapscope.run();
            assertThat(summary.totals().late).isPositive().isEqualTo(834 - counted[0]);
        }
        assertThat(minutes).isNotEqualTo(minutes.stream().sorted().toList());
    }

    @Test
    void joinedSectionsThatOverlapInTimeGiveTheConnectionsOfTheSortedMerge() throws IOException {
        List<Frame> packets = Talk.all().stream()
                .filter(Talk::overTcp)
                .flatMap(talk -> talk.packets(40_000).stream())
                .map(Frame::ethernet)
                .toList();
        Path merged = sections("merged.pcapng", packets, 1);
        Path joined = sections("joined.pcapng", packets, 2);
        for (String stream : List.of("Flows", "HTTP")) {
            assertThat(Replay.of("SELECT * FROM " + stream, joined).rows())
                    .isNotEmpty()
                    .isEqualTo(Replay.of("SELECT * FROM " + stream, merged).rows());
        }
    }

    /** Deals the packets, a second apart, to so many sections in turn. */
    private Path sections(String name, List<Frame> packets, int count) throws IOException {
        Path file = directory.resolve(name);
        try (var out = new PcapngWriter(file)) {
            for (int section = 0; section < count; section++) {
                out.section(ByteOrder.LITTLE_ENDIAN);
                out.describeInterface(PcapWriter.ETHERNET, "eth0", 0, 0);
                for (int i = section; i < packets.size(); i += count) {
                    out.packet(0, 1000 + i, 0, packets.get(i));
                }
            }
        }
        return file;
    }

    private static Path capture(String name) {
        return Prerequisites.publicCaptures().resolve(name);
    }
}
