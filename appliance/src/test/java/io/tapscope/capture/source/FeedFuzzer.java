package io.tapscope.capture.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.appliance.fuzz.Fuzzer;
import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.codegen.analyze.FeedDefinitions;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.registry.tuple.RowView;
import java.util.ArrayList;
import java.util.List;

/** Schemas: definitions, then {@code %%} on a line, and then the lines of the last feed that they define. */
public final class FeedFuzzer implements Fuzzer {
    private static final String DIVIDER = "\n%%\n";
    private static final String INHERITED = """
            PROTOCOL Base { uint time get_csv_uint_pos1 (increasing); }
            STREAM Log (Base) { uint start get_csv_uint_pos2 (banded_increasing(5)); ip host get_csv_ip_pos3;
              int seq get_csv_int_pos4 {increasing_in_group(host)}; uint now get_system_time; }""";
    private static final List<String> VALUES = List.of(
            "ullong 18446744073709551615",
            "llong -9223372036854775808",
            "ushort 65535",
            "int -7",
            "float -1.5e3",
            "bool true",
            "ip \"10.0.0.1\"",
            "ipv6 \"2001:db8::1\"",
            "string \"a,\\u00e9\"",
            "mac \"02:00:00:00:00:01\"",
            "uint 4294967295");

    private final ChunkBuffer buffer = new ChunkBuffer(PacketSources.CHUNK_BYTES);

    @Override
    public List<byte[]> seeds() {
        List<String> seeds = new ArrayList<>();
        seeds.add(INHERITED + DIVIDER + "10,9,10.0.0.1,1\n11,11,::1,-2\r\n");
        List<String> clocks = List.of(
                "uint t (increasing)",
                "llong t (decreasing, milliseconds)",
                "float t (banded_increasing(2.5))",
                "int t");
        for (int i = 0; i < VALUES.size(); i++) {
            String[] value = VALUES.get(i).split(" ");
            String schema = "STREAM S { " + clocks.get(i % clocks.size()) + "; " + value[0] + " v; }" + DIVIDER;
            seeds.add(schema + "t,v\n5,%s\n5,\n".formatted(value[1]).replace(',', ",;\t|".charAt(i % 4)));
            seeds.add(schema + "{\"t\":5,\"v\":%s,\"x\":[{}]}\n{\"v\":null,\"t\":5}".formatted(value[1]));
        }
        return seeds.stream().map(seed -> seed.getBytes(UTF_8)).toList();
    }

    @Override
    public boolean accepts(byte[] bytes) {
        String[] parts = new String(bytes, ISO_8859_1).split(DIVIDER, 2);
        List<FeedSchema> feeds;
        try {
            feeds = FeedDefinitions.of(Script.of(new String(parts[0].getBytes(ISO_8859_1), UTF_8)));
        } catch (QueryException refused) {
            return false;
        }
        FeedSchema feed = feeds.getLast();
        if (feed.band().isNegative()) {
            throw new AssertionError("a band of " + feed.band());
        }
        byte[] lines = parts[parts.length - 1].getBytes(ISO_8859_1);
        return read(feed, lines, PacketSources.CHUNK_BYTES) & read(feed, lines, 1 + lines.length % 50);
    }

    private boolean read(FeedSchema feed, byte[] lines, int step) {
        RowView row = new RowView(feed.schema());
        int[] rows = {0};
        try (var file =
                new StreamedFile(new Input("fuzz", 0, null, () -> new Trickle(lines, step), true, () -> feed), step)) {
            while (file.earliestUnreadNanos() != ChunkSupply.EXHAUSTED) {
                Chunk chunk = file.take(buffer);
                if (chunk != null) {
                    chunk.forEachBatch(buffer.batch, batch -> {
                        for (int i = 0; i < batch.size(); i++, rows[0]++) {
                            List<Object> values =
                                    row.at(batch.frames().address[i]).values();
                            if (batch.timestampNanos[i] < 0 || batch.timestampNanos[i] == Long.MAX_VALUE) {
                                throw new AssertionError(values + " has the time " + batch.timestampNanos[i]);
                            }
                        }
                    });
                }
            }
            return rows[0] > 0 && file.problems().isEmpty();
        }
    }
}
