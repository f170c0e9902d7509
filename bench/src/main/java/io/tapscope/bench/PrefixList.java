package io.tapscope.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A generated routing table, and its longest matches worked out one length at a time. */
final class PrefixList {
    private static final int[] V4_LENGTHS = {24, 24, 24, 24, 24, 24, 23, 22, 20, 28};
    private static final int[] LONGEST_FIRST = {48, 28, 24, 23, 22, 20};

    private final Map<List<Long>, Integer> ids = new LinkedHashMap<>();

    /** 15% are IPv6, and a tenth lie where the trace has its hosts. */
    PrefixList(int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        while (ids.size() < count) {
            boolean v6 = ids.size() % 20 < 3;
            boolean near = random.nextInt(10) == 0;
            long bits = random.nextLong();
            bits = v6
                    ? (near ? 0x2001_0db8L << 32 | bits >>> 32 : 1L << 61 | bits >>> 4)
                    : near ? 10L << 56 | bits >>> 8 : bits;
            ids.putIfAbsent(key(bits, v6 ? 48 : V4_LENGTHS[random.nextInt(V4_LENGTHS.length)]), random.nextInt(70_000));
        }
    }

    void write(Path file) throws IOException {
        try (var out = Files.newBufferedWriter(file)) {
            for (var prefix : ids.entrySet()) {
                long length = prefix.getKey().getLast();
                byte[] address = Arrays.copyOf(
                        ByteBuffer.allocate(Long.BYTES)
                                .putLong(prefix.getKey().getFirst())
                                .array(),
                        length > 32 ? 16 : 4);
                out.write(InetAddress.getByAddress(address).getHostAddress() + "/" + length + "|" + prefix.getValue()
                        + "\n");
            }
        }
    }

    long idOf(InetAddress address) {
        long bits =
                ByteBuffer.wrap(Arrays.copyOf(address.getAddress(), Long.BYTES)).getLong();
        for (int length : LONGEST_FIRST) {
            Integer id = ids.get(key(bits, length));
            if (id != null && (length > 32) == (address.getAddress().length == 16)) {
                return id;
            }
        }
        return -1;
    }

    private static List<Long> key(long bits, int length) {
        return List.of(bits & -1L << (Long.SIZE - length), (long) length);
    }
}
