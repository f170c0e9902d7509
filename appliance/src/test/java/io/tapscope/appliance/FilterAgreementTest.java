package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pcap filter keeps the packets that tcpdump keeps. */
class FilterAgreementTest {
    private static final String COUNT = "SELECT count(*) FROM Packets";

    @TempDir
    static Path directory;

    private static Path trace;

    @BeforeAll
    static void generate() throws IOException {
        Prerequisites.tool("tcpdump");
        trace = directory.resolve("trace.pcap");
        Trace.write(trace, 5000, 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "tcp port 443 or udp portrange 50-130",
                "vlan and net 10.128.0.0/9",
                "not ip6 and tcp[tcpflags] & tcp-syn != 0",
                "ip6 protochain 17",
                "greater 1000",
                "tcp[4:4] > 0x80000000",
                "tcp[4:4] % 7 >= tcp[8:4] / 0x20000000",
                "ip[2:2] - ((ip[0] & 15) << 2) * 2 > -ip[8] ^ 0xffffff00",
                "tcp[4:4] << ip[15] = 0 or tcp[4:4] >> ip[14] | 1 = 3",
                "ip[2:2] / (ip[15] & 1) > 0",
                "not ether[95] = 1",
                "not ether[96] = 1 or udp",
                "ether[ip[15]:2] + 1 < len"
            })
    void onGeneratedTraffic(String filter) throws IOException {
        assertAgreement(trace, filter);
    }

    @Test
    void onThePublicCaptures() throws IOException {
        try (Stream<Path> files = Files.list(Prerequisites.publicCaptures())) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".pcap")).toList()) {
                assertAgreement(file, "tcp port 80 or udp port 53 or icmp");
            }
        }
    }

    @Test
    void aWrongFilterIsRefusedInTheWordsOfLibpcap() {
        Invocation run = Invocation.of("run", "-r", trace, "--filter", "tcp prot 80", "-e", COUNT);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("the filter 'tcp prot 80' is wrong", "syntax error");
    }

    private static void assertAgreement(Path file, String filter) throws IOException {
        Process tcpdump = new ProcessBuilder("tcpdump", "-r", "-", "--count", filter)
                .redirectInput(file.toFile())
                .start();
        String expected = tcpdump.inputReader().readLine().split(" ")[0];
        assertThat(Invocation.of("run", "-r", file, "--filter", filter, "-e", COUNT)
                        .rows())
                .as("%s: %s", file, filter)
                .isEqualTo("Cnt\n" + expected + "\n");
    }

    @Test
    void aFilterThatNeedsMoreThanTheFrameSaysSo(@TempDir Path own) throws IOException {
        Prerequisites.tool("tcpdump");
        Path file =
                PacketLines.write(own.resolve("one.pcap"), PcapWriter.ETHERNET, "1 udp:1,2 ip:10.0.0.1,10.0.0.2 eth");
        Invocation result = Invocation.of("run", "-r", file, "--filter", "inbound", "-e", "SELECT len FROM IP");
        assertThat(result.err()).contains("use WHERE with direction");
        assertThat(result.status()).isNotZero();
    }
}
