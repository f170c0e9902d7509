package io.tapscope.codegen.table;

import io.tapscope.capture.feed.FeedField;
import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.feed.TextTables;
import io.tapscope.codegen.function.Addresses;
import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.registry.kernel.PerBatch;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.state.RowSorter;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Longest-prefix match. The networks of a file are flattened into ranges that do not overlap, one list for each family.
 */
public final class Prefixes {
    static final long NO_MATCH = -1;

    private static final FeedSchema LINES = FeedSchema.unordered(
            "a list of prefixes",
            List.of(
                    new FeedField(column("prefix", Type.STRING), FeedField.NETWORK, 0, 0, 0),
                    new FeedField(column("id", Type.INT), "int", Long.MIN_VALUE, Long.MAX_VALUE, 1),
                    FeedField.of("line", Type.INT, FeedField.LINE)));

    /** An address is 128 bits here, with those of IPv4 first. */
    private static final Schema NETWORKS = new Schema(
            Stream.of("family", "high", "low", "length", "line", "id")
                    .map(name -> column(name, Type.ULLONG))
                    .toList(),
            0);

    private static final int FAMILY = 0;
    private static final int HIGH = 8;
    private static final int LOW = 16;
    private static final int LENGTH = 24;
    private static final int LINE = 32;
    private static final int ID = 40;
    private static final int LONGEST_TEXT = 64;

    private final AddressRanges v4;
    private final AddressRanges v6;

    private Prefixes(byte[] text) {
        Layout layout = new Layout(NETWORKS);
        try (var allocator = new Allocator(Budget.unlimited())) {
            RowStore networks = new RowStore(layout, allocator);
            long scratch = allocator.allocate(layout.rowBytes());
            Layout lines = new Layout(LINES.schema());
            char[] spelling = new char[LONGEST_TEXT];
            TextTables.forEachBatch(text, LINES, rows -> {
                networks.makeRoom();
                for (int i = 0; i < rows.size(); i++) {
                    parse(lines, rows.row(i), spelling, scratch);
                    networks.add(scratch);
                }
            });
            List<SortKey> outerFirst = IntStream.range(0, 5)
                    .mapToObj(i -> new SortKey(i, false, false))
                    .toList();
            RowSorter sorter = new RowSorter(networks, new RowOrder(layout, outerFirst), allocator);
            sorter.clear();
            IntStream.range(0, networks.size()).forEach(sorter::add);
            sorter.sort();
            int ofV4 = (int) IntStream.range(0, networks.size())
                    .filter(i -> Memory.word(networks.row(i) + FAMILY) == IpAddress.V4)
                    .count();
            v4 = new AddressRanges(ofV4);
            v6 = new AddressRanges(networks.size() - ofV4);
            for (int i = 0; i < networks.size(); i++) {
                add(networks.row(sorter.at(i)), i == 0 ? 0 : networks.row(sorter.at(i - 1)));
            }
        }
        // Most IPv4 routes are no longer than 24 bits, so that a table on those settles them in one step.
        v4.finish(24);
        v6.finish(16);
    }

    /** The function from an address to the id of its longest prefix in a file. */
    public static ScalarFunction lookup(Library library, String file) {
        Watched<Prefixes> prefixes = library.open(file, "prefixes", Table.DEFAULT_INTERVAL, Prefixes::new);
        return prefixes.shared(new ScalarFunction(
                "getlpmid in '" + file + "'",
                List.of(Type.IP),
                Type.INT,
                ScalarFunction.Form.PLAIN,
                "$P.find($0)",
                20,
                new ScalarFunction.Preparer(Search.class, 1, _ -> new Search(prefixes))));
    }

    private void add(long network, long previous) {
        boolean repeats = previous != 0;
        for (int word = FAMILY; repeats && word <= LENGTH; word += Long.BYTES) {
            repeats = Memory.word(network + word) == Memory.word(previous + word);
        }
        if (repeats && Memory.word(network + ID) != Memory.word(previous + ID)) {
            throw new IllegalArgumentException("lines " + Memory.word(previous + LINE) + " and "
                    + Memory.word(network + LINE) + " give one prefix two ids; remove one");
        }
        if (!repeats) {
            (Memory.word(network + FAMILY) == IpAddress.V4 ? v4 : v6)
                    .add(
                            Memory.word(network + HIGH),
                            Memory.word(network + LOW),
                            (int) Memory.word(network + LENGTH),
                            Memory.word(network + ID));
        }
    }

    private static void parse(Layout lines, long row, char[] text, long network) {
        long address = lines.slot(0).lane(0).read(row);
        int end = 0;
        int slash = -1;
        for (int i = 0, length = (int) lines.slot(0).lane(1).read(row); i < length && end < text.length; i++) {
            text[end] = (char) Memory.u8(address + i);
            slash = text[end] == '/' ? end : slash;
            end += text[end] == ' ' ? 0 : 1;
        }
        IpAddress start = IpAddress.parse(text, 0, slash < 0 ? end : slash);
        int width = start != null && start.family() == IpAddress.V4 ? 32 : 128;
        int bits = slash < 0 ? width : slash + 1 == end ? width + 1 : 0;
        for (int i = slash + 1; slash >= 0 && i < end && bits <= width; i++) {
            bits = text[i] >= '0' && text[i] <= '9' ? 10 * bits + text[i] - '0' : width + 1;
        }
        long line = lines.slot(2).lane(0).read(row);
        if (start == null || bits > width) {
            throw new IllegalArgumentException("line " + line + ", column 1: '" + new String(text, 0, end)
                    + "' is not a network; write one like 10.0.0.0/8 or 2001:db8::/32");
        }
        Memory.putWord(network + FAMILY, start.family());
        Memory.putWord(network + HIGH, (width == 32 ? start.low() << 32 : start.high()) & Addresses.leadingBits(bits));
        Memory.putWord(network + LOW, start.low() & Addresses.leadingBits(bits - 64L));
        Memory.putWord(network + LENGTH, bits);
        Memory.putWord(network + LINE, line);
        Memory.putWord(network + ID, lines.slot(1).lane(0).read(row));
    }

    private static Column column(String name, Type type) {
        return new Column(name, type, false, Long.SIZE, Ordering.NONE);
    }

    /** One thread's searches. It keeps one version for a batch. */
    public static final class Search implements PerBatch {
        private final Supplier<Prefixes> versions;
        private Prefixes prefixes;

        Search(Supplier<Prefixes> versions) {
            this.versions = versions;
            prefixes = versions.get();
        }

        @Override
        public void startBatch() {
            prefixes = versions.get();
        }

        public long find(long family, long high, long low) {
            return family == IpAddress.V4 ? prefixes.v4.find(low << 32, 0) : prefixes.v6.find(high, low);
        }
    }
}
