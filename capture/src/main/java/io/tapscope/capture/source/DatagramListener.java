package io.tapscope.capture.source;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * The datagrams that come to a UDP port, as a capture of bare IP. Their headers are made up from the two addresses and
 * ports, so any stream can read them.
 */
final class DatagramListener extends InputStream {
    private static final int BUFFER_BYTES = 32 << 20;
    private static final int RECORD_BYTES = 16;
    private static final int UDP_BYTES = 8;
    private static final int LONGEST = 0xffff - UDP_BYTES;
    private static final int RAW_IP = 101;
    private static final byte UDP = 17;
    private static final byte HOPS = 64;

    private final DatagramChannel channel;
    private final InetSocketAddress local;
    private final ByteBuffer datagram = ByteBuffer.allocate(LONGEST);
    private final ByteBuffer unread = ByteBuffer.allocate(LONGEST + 128);

    DatagramListener(InetSocketAddress address) throws IOException {
        channel = DatagramChannel.open();
        try {
            channel.setOption(StandardSocketOptions.SO_RCVBUF, BUFFER_BYTES).bind(address);
        } catch (IOException refused) {
            channel.close();
            throw new IOException(
                    "cannot listen on udp:" + address.getHostString() + ":" + address.getPort() + ": "
                            + refused.getMessage(),
                    refused);
        }
        local = address;
        unread.putInt(0xa1b23c4d)
                .putInt(0x0002_0004)
                .putLong(0)
                .putInt(unread.capacity())
                .putInt(RAW_IP)
                .flip();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!unread.hasRemaining()) {
            receive();
        }
        int count = Math.min(length, unread.remaining());
        unread.get(into, offset, count);
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        read(one, 0, 1);
        return one[0] & 0xff;
    }

    /** The datagrams that found the socket's buffer full, where Linux tells. */
    long drops() {
        String port = ":" + HexFormat.of().withUpperCase().toHexDigits((short) local.getPort());
        long drops = 0;
        for (String table : List.of("udp", "udp6")) {
            try (Stream<String> lines = Files.lines(Path.of("/proc/thread-self/net", table))) {
                drops += lines.map(line -> line.strip().split(" +", -1))
                        .filter(cells -> cells[1].endsWith(port))
                        .mapToLong(cells -> Long.parseLong(cells[cells.length - 1]))
                        .sum();
            } catch (IOException notLinux) {
                // Other systems keep no count for a socket.
            }
        }
        return drops;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void receive() throws IOException {
        InetSocketAddress sender = (InetSocketAddress) channel.receive(datagram.clear());
        byte[] source = sender.getAddress().getAddress();
        byte[] destination = local.getAddress().getAddress();
        int length = UDP_BYTES + datagram.flip().remaining();
        unread.clear().position(RECORD_BYTES);
        if (source.length == 4) {
            unread.putInt(0x4500_0000 | (20 + length))
                    .putInt(0)
                    .put(HOPS)
                    .put(UDP)
                    .putShort((short) 0);
        } else {
            unread.putInt(6 << 28).putShort((short) length).put(UDP).put(HOPS);
        }
        unread.put(source).put(destination.length == source.length ? destination : new byte[source.length]);
        unread.putShort((short) sender.getPort())
                .putShort((short) local.getPort())
                .putInt(length << 16)
                .put(datagram)
                .flip();
        Instant now = Instant.now();
        int frame = unread.limit() - RECORD_BYTES;
        unread.putInt(0, (int) now.getEpochSecond())
                .putInt(4, now.getNano())
                .putInt(8, frame)
                .putInt(12, frame);
    }
}
