package io.tapscope.appliance;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPOutputStream;

/** Files and packets at their limits. */
record InputLimitProbes(LimitsPage page, Path directory) {
    private static final Frame DATAGRAM = Frame.payload(1).udp(1, 7);
    private static final String PCAP = "d4c3b2a1020004000000000000000000" + "0000000001000000";
    private static final String SECTION = "0a0d0d0a1c0000004d3c2b1a01000000" + "ffffffffffffffff1c000000";
    private static final String INTERFACE = "01000000140000000100000000000000" + "14000000";

    void tryAll() throws Exception {
        page.holds(
                "Captured bytes",
                n -> read(start(PCAP, 16 + n).putLong(0).putInt(n).putInt(n)));
        page.holds("A block of pcapng", 4, n -> read(withBlock(n)));
        page.holds("Interfaces in a section", n -> read(start(SECTION + INTERFACE.repeat(n), 0)));
        page.holds("The window of zstd", 16 << 20, n -> read(zstd(n)));
        page.holds("A record of a feed", 2 << 20, n -> feed("a\n" + "b".repeat(n - 1) + "\nc\n"));

        Frame packet = DATAGRAM.ip("10.0.0.1", "10.0.0.2");
        page.holds("VLAN tags", 1, "lost", n -> port("destPort", wrap(packet, n, inner -> inner.vlan(1))));
        page.holds(
                "IPv6 extension",
                1,
                "lost",
                n -> port(
                        "destPort",
                        wrap(DATAGRAM, n, inner -> inner.extension(60)).ip("::1", "::2")));
        page.holds(
                "Tunnels",
                n -> port(
                        "inner_destPort", wrap(packet, n, inner -> inner.gre(1).ip("10.0.0.1", "10.0.0.2"))));
        page.assertThat(Invocation.of("run", "-r", largerThanTheHeap(), "-e", "SELECT count(*) AS n FROM Packets")
                        .out())
                .isEqualTo("n\n1200\n");
    }

    /** Members of gzip can be joined, so only one packet has to be compressed. */
    private Path largerThanTheHeap() throws IOException {
        int bytes = page.limit("Captured bytes");
        byte[] packet = gzip(start("", 16 + bytes).putLong(0).putInt(bytes).putInt(bytes));
        Path file = directory.resolve("large.gz");
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write(gzip(start(PCAP, 0)));
            for (int i = 0; i < 1200; i++) {
                out.write(packet);
            }
        }
        return file;
    }

    private static byte[] gzip(ByteBuffer content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(content.array());
        }
        return bytes.toByteArray();
    }

    /** An empty capture in one raw block. The window is a power of two and some eighths of that; see RFC 8878. */
    private static ByteBuffer zstd(int windowBytes) {
        int power = Integer.numberOfTrailingZeros(Integer.highestOneBit(windowBytes));
        int descriptor = (power - 10) << 3 | (windowBytes >> (power - 3) & 7);
        return start("28b52ffd00" + HexFormat.of().toHexDigits((byte) descriptor) + "c10000" + PCAP, 0);
    }

    private static ByteBuffer withBlock(int bytes) {
        ByteBuffer file = start(SECTION, bytes).putInt(0xbad).putInt(bytes);
        return file.putInt(file.capacity() - Integer.BYTES, bytes);
    }

    private static ByteBuffer start(String hex, int moreBytes) {
        return ByteBuffer.allocate(hex.length() / 2 + moreBytes)
                .order(LITTLE_ENDIAN)
                .put(HexFormat.of().parseHex(hex));
    }

    private static Frame wrap(Frame frame, int times, UnaryOperator<Frame> layer) {
        return times == 0 ? frame : wrap(layer.apply(frame), times - 1, layer);
    }

    private String port(String column, Frame packet) throws IOException {
        Path file = directory.resolve("deep.pcap");
        try (PcapWriter out = new PcapWriter(
                Files.newOutputStream(file), LITTLE_ENDIAN, true, PcapWriter.ETHERNET, PcapWriter.WHOLE_FRAMES)) {
            out.write(0, packet.ethernet());
        }
        Invocation run = Invocation.of("run", "-q", "-r", file, "-e", "SELECT " + column + " FROM Packets");
        return run.err() + (run.out().endsWith("\n7\n") ? "" : "the port is lost");
    }

    private String read(ByteBuffer content) throws IOException {
        Path file = Files.write(directory.resolve("input"), content.array());
        return Invocation.of("run", "-q", "-r", file, "-e", "SELECT count(*) FROM Packets")
                .err();
    }

    private String feed(String text) throws IOException {
        Path schema = Files.writeString(directory.resolve("schema"), "STREAM Log { string s; }");
        Path file = Files.writeString(directory.resolve("log.csv"), text);
        return Invocation.of("run", "-q", "--schema", schema, "-r", file, "-e", "SELECT max(length(s)) FROM Log")
                .err();
    }
}
