package io.tapscope.codegen.function;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.IpAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The constants of an IN list, sorted for binary search. Numbers and networks are both ranges of three lanes. */
public final class ValueSet {
    private static final Comparator<IpAddress> ORDER =
            (a, b) -> Addresses.compare(a.family(), a.high(), a.low(), b.family(), b.high(), b.low());

    private final Range[] ranges;
    private final String[] strings;

    public record Range(IpAddress first, IpAddress last) {}

    private ValueSet(List<Range> unsorted, String[] strings) {
        List<Range> disjoint = new ArrayList<>();
        for (Range range : unsorted.stream()
                .sorted(Comparator.comparing(Range::first, ORDER))
                .toList()) {
            if (disjoint.isEmpty() || ORDER.compare(range.first, disjoint.getLast().last) > 0) {
                disjoint.add(range);
            } else if (ORDER.compare(range.last, disjoint.getLast().last) > 0) {
                disjoint.add(new Range(disjoint.removeLast().first, range.last));
            }
        }
        this.ranges = disjoint.toArray(Range[]::new);
        this.strings = strings;
    }

    static ValueSet ofNumbers(List<Object> numbers) {
        Stream<IpAddress> lanes = numbers.stream().map(number -> new IpAddress(0, 0, (Long) number));
        return new ValueSet(lanes.map(value -> new Range(value, value)).toList(), new String[0]);
    }

    /** Each is an address, or the text of an address or network. */
    static ValueSet ofNetworks(List<Object> networks) {
        return new ValueSet(
                networks.stream().map(network -> network(network.toString())).toList(), new String[0]);
    }

    static ValueSet ofStrings(List<Object> strings) {
        return new ValueSet(
                List.of(), strings.stream().map(String.class::cast).sorted().toArray(String[]::new));
    }

    /** In order, and without overlap. */
    public List<Range> ranges() {
        return List.of(ranges);
    }

    public boolean contains(long family, long high, long low) {
        int from = 0;
        for (int to = ranges.length; to - from > 1; ) {
            int middle = (from + to) >>> 1;
            boolean before = compare(family, high, low, ranges[middle].first) < 0;
            from = before ? from : middle;
            to = before ? middle : to;
        }
        return compare(family, high, low, ranges[from].first) >= 0
                && compare(family, high, low, ranges[from].last) <= 0;
    }

    public boolean containsString(long text, long length) {
        for (int from = 0, to = strings.length; from < to; ) {
            int middle = (from + to) >>> 1;
            int order = compare(text, length, strings[middle]);
            if (order == 0) {
                return true;
            }
            from = order < 0 ? from : middle + 1;
            to = order < 0 ? middle : to;
        }
        return false;
    }

    private static int compare(long family, long high, long low, IpAddress other) {
        return Addresses.compare(family, high, low, other.family(), other.high(), other.low());
    }

    private static int compare(long text, long length, String other) {
        for (int i = 0; i < Math.min(length, other.length()); i++) {
            if (Memory.u8(text + i) != other.charAt(i)) {
                return Memory.u8(text + i) - other.charAt(i);
            }
        }
        return Long.compare(length, other.length());
    }

    private static Range network(String text) {
        String[] parts = text.split("/", 2);
        IpAddress address = IpAddress.parse(parts[0]);
        int width = address != null && address.family() == IpAddress.V4 ? 32 : 128;
        int bits = parts.length == 1 ? width : parts[1].matches("[0-9]{1,3}") ? Integer.parseInt(parts[1]) : -1;
        if (address == null || bits < 0 || bits > width) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not an address or a network; write one like '10.0.0.0/8' or '2001:db8::/32'");
        }
        long highMask = Addresses.leadingBits(128L - width + bits);
        long lowMask = Addresses.leadingBits(64L - width + bits);
        return new Range(
                new IpAddress(address.family(), address.high() & highMask, address.low() & lowMask),
                new IpAddress(address.family(), address.high() | ~highMask, address.low() | ~lowMask));
    }
}
