package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import io.tapscope.traffic.PcapngWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CaptureFormatsTest {
    private static final String COUNT = "SELECT count(*) FROM UDP";
    private static final int RECORD_BYTES = 16 + Runs.DATAGRAM.length();

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "true,true,4000000000123456789",
        "true,false,4000000000123456000",
        "false,true,4000000000123456789",
        "false,false,4000000000123456000"
    })
    void readsPcapInBothByteOrdersAndResolutions(boolean bigEndian, boolean nanoseconds, long expected)
            throws IOException {
        Path file = directory.resolve("a");
        ByteOrder order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        try (var out = new PcapWriter(Files.newOutputStream(file), order, nanoseconds, PcapWriter.ETHERNET, 40)) {
            out.write(4_000_000_000_123_456_789L, Runs.DATAGRAM);
        }
        assertThat(Runs.rows(file, "SELECT timestamp, len, caplen, destPort FROM UDP"))
                .containsExactly(List.of(expected, 72L, 40L, 2L));
    }

    @Test
    void readsPcapngSectionsInterfacesResolutionsAndOffsets() throws IOException {
        Path file = directory.resolve("a");
        try (var out = new PcapngWriter(file)) {
            out.section(ByteOrder.LITTLE_ENDIAN);
            out.describeInterface(1, "eth0", 3, 0);
            out.describeInterface(101, "tun0", 0x80 | 10, 100);
            out.describeInterface(147, "unused", 6, 0);
            out.packet(0, 1500, 1, Runs.DATAGRAM);
            out.block(0xbad, ByteBuffer.allocate(8));
            out.simplePacket(Runs.DATAGRAM);
            out.packet(1, 1024 + 512, 2, Frame.payload(1).udp(1, 9).ip("::1", "::2"));
            out.section(ByteOrder.BIG_ENDIAN);
            out.describeInterface(1, "eth1", 12, -1);
            out.packet(0, 200_000_000_007_000L, 0, Runs.DATAGRAM);
        }
        for (int chunkBytes : new int[] {1, 100, 1 << 20}) {
            Settings settings = Settings.defaults().withChunkBytes(chunkBytes);
            assertThat(Runs.rows(List.of(file), settings, "SELECT timestamp, iface, direction, destPort FROM UDP")
                            .toString())
                    .isEqualTo("[[1500000000, eth0, in, 2], [1500000000, eth0, null, 2],"
                            + " [101500000000, tun0, out, 9], [199000000007, eth1, null, 2]]");
        }
        assertThat(Runs.rows(file, "SELECT count(*) FROM eth0.UDP")).containsExactly(List.of(2L));
    }

    @Test
    void aTimeOutOfRangeIsClampedWithAWarningAndLosesNoPacket() throws IOException {
        Path file = directory.resolve("a");
        try (var out = new PcapngWriter(file)) {
            out.section(ByteOrder.LITTLE_ENDIAN);
            out.describeInterface(1, "eth0", 6, -10);
            for (long ticks : new long[] {-5, 1, 11_000_000}) {
                out.packet(0, ticks, 0, Runs.DATAGRAM);
            }
        }
        List<List<Object>> rows = new ArrayList<>();
        Summary summary = Runs.run(Tapscope.open(file), "SELECT time FROM IP GROUP BY time", rows);
        assertThat(rows.toString()).isEqualTo("[[0], [1], [9223372036]]");
        assertThat(summary.problems()).singleElement().asString().endsWith("the nearer of those times: 2");
    }

    @Test
    void readsCompressedJoinedAndSplitFilesAsOneStream() throws IOException {
        Path parts = Files.createDirectories(directory.resolve("parts/day"));
        byte[] plain = Runs.capture(70, 10, 130);
        Files.write(parts.resolve("a.gz"), joined(Runs.gzip(plain), Runs.gzip(plain)));
        Files.write(parts.resolve("b.zst"), Zstd.compress(plain));
        Files.write(parts.resolve("c"), joined(plain, plain));
        Files.write(parts.resolve(".c.partial"), plain);
        Files.writeString(parts.resolve("README"), "notes");
        List<List<Object>> rows = new ArrayList<>();
        Summary summary =
                Runs.run(Tapscope.open(parts.getParent()), "SELECT tb, count(*) FROM IP GROUP BY time/60 AS tb", rows);
        assertThat(rows).containsExactly(List.of(0L, 5L), List.of(1L, 5L), List.of(2L, 5L));
        assertThat(summary.problems())
                .singleElement()
                .asString()
                .endsWith("README: not a pcap or pcapng file, so it is left out");
    }

    @Test
    void readsBeyondFourGibibytes() throws IOException {
        Path file = Files.write(directory.resolve("sparse"), Runs.capture());
        int large = 16_500;
        try (var out = new RandomAccessFile(file.toFile(), "rw")) {
            byte[] header = ByteBuffer.allocate(16)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(5)
                    .putInt(262_144)
                    .putInt(262_144)
                    .array();
            for (long i = 0; i < large; i++) {
                out.seek(24 + i * (16 + 262_144));
                out.write(header);
            }
            out.seek(24 + large * (16 + 262_144L));
            out.write(Runs.capture(9), 24, RECORD_BYTES);
        }
        assertThat(Files.size(file)).isGreaterThan(1L << 32);
        assertThat(Runs.rows(file, "SELECT count(*), last(destPort) FROM Packets"))
                .containsExactly(List.of(large + 1L, 2L));
    }

    @Test
    void aFileCutAnywhereGivesItsWholePacketsAndAWarning() throws IOException {
        byte[] whole = Runs.capture(1, 2);
        for (int length = 24; length < whole.length; length += 7) {
            List<List<Object>> rows = new ArrayList<>();
            Summary summary = Runs.run(
                    Tapscope.open(Files.write(directory.resolve("cut"), Arrays.copyOf(whole, length))), COUNT, rows);
            assertThat(rows).containsExactly(List.of((length - 24L) / RECORD_BYTES));
            assertThat(summary.problems()).hasSize((length - 24) % RECORD_BYTES == 0 ? 0 : 1);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCutCompressedFileGivesItsRowsAndAWarning(boolean gzip) throws IOException {
        byte[] plain =
                Runs.capture(new SplittableRandom(1).doubles(20_000, 0, 1e6).toArray());
        byte[] packed = gzip ? Runs.gzip(plain) : Zstd.compress(plain);
        Path file = Files.write(directory.resolve("cut"), Arrays.copyOf(packed, packed.length * 3 / 4));
        Summary summary = Runs.run(Tapscope.open(file), COUNT, new ArrayList<>());
        assertThat(summary.packets()).isBetween(12_000L, 16_000L);
        assertThat(summary.problems()).singleElement().asString().contains("cut off");
    }

    @Test
    void damageGivesTheRowsSoFarWithTheFileAndOffset() throws IOException {
        byte[] bytes = Runs.capture(1, 2, 3, 4);
        bytes[24 + 2 * RECORD_BYTES + 11] = 0x7f;
        assertStopsAfter(2, bytes, "at offset 200: damaged: a packet claims 2130706504 captured bytes");
        assertStopsAfter(2, Runs.gzip(bytes), "at offset 200: damaged");
        assertStopsAfter(1, Arrays.copyOf(Runs.capture(1), 4096), "at offset 112: damaged: there are zeros");
        byte[] badChecksum = Runs.gzip(Runs.capture(1));
        badChecksum[badChecksum.length - 6]++;
        assertStopsAfter(1, badChecksum, "Corrupt GZIP trailer");
    }

    @Test
    void whatFollowsCompressedDataIsNeverLostInSilence() throws IOException {
        byte[] member = Runs.gzip(Runs.capture(1));
        byte[] damagedMember = member.clone();
        damagedMember[1]++;
        for (byte[] rest : List.of(Runs.capture(2), Zstd.compress(Runs.capture(2)), damagedMember, new byte[1])) {
            assertStopsAfter(1, joined(member, rest), "at offset 112: cannot be read further: what follows");
        }
        assertStopsAfter(0, Arrays.copyOf(Zstd.compress(Runs.capture(1, 2)), 20), "cut off before its first packet");
    }

    @Test
    void aLengthThatCannotBeRightIsDamageEvenIfItPointsPastTheEnd() throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Runs.capture(1, 2, 3)).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(16, 96).putInt(24 + RECORD_BYTES + 8, 60_000);
        assertStopsAfter(1, bytes.array(), "at offset 112: damaged: a packet claims 60000 captured bytes");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void pcapAndPcapngCanBeJoinedInAnyOrder(boolean bigEndian) throws IOException {
        Path file = directory.resolve("joined");
        try (var out = new PcapngWriter(file)) {
            out.section(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
            out.describeInterface(1, "eth0", 6, 0);
            out.packet(0, 1, 0, Runs.DATAGRAM);
        }
        byte[] pair = joined(Files.readAllBytes(file), Runs.capture(1, 2));
        byte[] all = joined(pair, pair);
        for (byte[] bytes : List.of(all, Runs.gzip(all))) {
            assertThat(Runs.rows(Files.write(file, bytes), COUNT)).containsExactly(List.of(6L));
            List<List<Object>> piped = new ArrayList<>();
            Runs.run(
                    Tapscope.open(Source.stream("pipe", new ByteArrayInputStream(bytes)), Settings.defaults()),
                    COUNT,
                    piped);
            assertThat(piped).containsExactly(List.of(6L));
        }
    }

    /** Each change of format ends a chunk early, and what is left over must not pile up in the buffer. */
    @Test
    void aStreamMayChangeItsFormatAnyNumberOfTimes() throws IOException {
        Path file = directory.resolve("joined");
        try (var out = new PcapngWriter(file)) {
            out.section(ByteOrder.LITTLE_ENDIAN);
            out.describeInterface(1, "eth0", 6, 0);
            out.packet(0, 1, 0, Frame.payload(40_000).udp(1, 2).ip("::1", "::2").ethernet());
        }
        byte[] pair = joined(Files.readAllBytes(file), Runs.capture(1));
        ByteBuffer all = ByteBuffer.allocate(800 * pair.length);
        while (all.hasRemaining()) {
            all.put(pair);
        }

        assertThat(Runs.rows(Files.write(file, Zstd.compress(all.array())), COUNT))
                .containsExactly(List.of(1600L));
    }

    @Test
    void aPacketWhoseTimeSpellsTheMagicNumberIsOneWhereverAChunkEnds() throws IOException {
        Path file = Files.write(directory.resolve("a"), Runs.capture(1, 0xa1b2c3d4L, 2));
        for (int chunkBytes = 100; chunkBytes < 200; chunkBytes += 20) {
            assertThat(Runs.rows(List.of(file), Settings.defaults().withChunkBytes(chunkBytes), COUNT))
                    .containsExactly(List.of(3L));
        }
    }

    @Test
    void aFileCannotFillTheMemoryWithNamesOfInterfaces() throws IOException {
        Path file = directory.resolve("names");
        try (var out = new PcapngWriter(file)) {
            for (int i = 0; i < 10_000; i++) {
                out.section(ByteOrder.LITTLE_ENDIAN);
                out.describeInterface(1, "eth" + i / 2, 6, 0);
                out.packet(0, 1, 0, Runs.DATAGRAM);
            }
        }

        assertStopsAfter(2 * 4096, Files.readAllBytes(file), "over 4096 different names");
    }

    @Test
    void anUnknownLinkTypeOrFormatIsNamed() throws IOException {
        byte[] other = Runs.capture(1);
        other[20] = (byte) 189;
        assertStopsAfter(1, joined(Runs.capture(1), other), "at offset 112: link type 189 is not supported");
        assertStopsAfter(0, "hello, world".getBytes(UTF_8), "not a pcap or pcapng file");
        assertStopsAfter(0, new byte[0], "not a pcap or pcapng file");
    }

    @Test
    void randomDamageIsReportedAndNeverThrown() throws IOException {
        Path file = directory.resolve("damaged");
        try (var out = new PcapngWriter(file)) {
            out.section(ByteOrder.LITTLE_ENDIAN);
            out.describeInterface(1, "eth0", 6, 0);
            out.packet(0, 1, 1, Runs.DATAGRAM);
            out.simplePacket(Runs.DATAGRAM);
            out.packet(0, 2, 2, Runs.DATAGRAM);
        }
        List<byte[]> originals = List.of(Files.readAllBytes(file), Runs.capture(1, 2, 3));
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 400; round++) {
            byte[] bytes = originals.get(round % 2).clone();
            bytes[random.nextInt(bytes.length)] = (byte) (random.nextBoolean() ? 0xff : random.nextInt(40));
            Summary summary;
            try {
                summary = Runs.run(
                        Tapscope.open(Files.write(file, bytes)),
                        "SELECT iface, direction, UDP_data FROM Packets",
                        new ArrayList<>());
            } catch (IncompleteRunException damaged) {
                summary = damaged.summary();
            }
            assertThat(summary.failures()).isEmpty();
            assertThat(summary.packets()).isLessThanOrEqualTo(4);
        }
    }

    private void assertStopsAfter(long packets, byte[] bytes, String message) throws IOException {
        Path file = Files.write(directory.resolve("damaged"), bytes);
        List<List<Object>> rows = new ArrayList<>();
        assertThatThrownBy(() -> Runs.run(Tapscope.open(file), COUNT, rows))
                .isInstanceOf(IncompleteRunException.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(message);
        assertThat(rows).containsExactly(List.of(packets));
    }

    private static byte[] joined(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }
}
