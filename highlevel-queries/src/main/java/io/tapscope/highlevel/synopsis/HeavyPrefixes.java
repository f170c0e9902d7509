package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Hierarchical heavy hitters, with a sketch for each length of prefix (Mitzenmacher, Steinke and Thaler, 2012). A
 * prefix is listed if it may have the share without the listed prefixes inside it.
 */
final class HeavyPrefixes extends Frequencies implements Listing {
    private static final int[] V4_BITS = {32, 24, 16, 8};
    private static final int[] V6_BITS = {128, 64, 48, 32};

    private final boolean weighted;

    HeavyPrefixes(boolean weighted) {
        super(Type.IP);
        this.weighted = weighted;
    }

    @Override
    public void add(RowView arguments) {
        Item address = Item.of(arguments, Type.IP);
        long weight = Arguments.weight(arguments, weighted);
        for (int level = 0; level < V4_BITS.length; level++) {
            count(level, prefixOf(address, level), weight);
        }
    }

    @Override
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>(Counted.columns(Type.IP));
        columns.add(1, Listing.column("bits", Type.INT));
        columns.add(Listing.column("own", Type.INT));
        return columns;
    }

    @Override
    public List<List<Object>> result(List<Object> arguments) {
        double least = Arguments.share(arguments) * total(0);
        List<List<Object>> rows = new ArrayList<>();
        // For each prefix of a level, what the listed ones inside it have for certain.
        Map<Item, Long> listed = Map.of();
        for (int level = 0; level < V4_BITS.length; level++) {
            Map<Item, Long> inside = new HashMap<>();
            for (Map.Entry<Item, Long> lower : listed.entrySet()) {
                inside.merge(prefixOf(lower.getKey(), level), lower.getValue(), Long::sum);
            }
            for (Counted prefix : counted(level).sorted(Counted.HEAVIEST_FIRST).toList()) {
                long own = prefix.estimate() - inside.getOrDefault(prefix.item(), 0L);
                if (own >= least) {
                    rows.add(List.of(
                            prefix.item(),
                            (long) bitsOf(prefix.item(), level),
                            prefix.estimate(),
                            prefix.error(),
                            own));
                    inside.merge(prefix.item(), prefix.estimate() - prefix.error(), Math::max);
                }
            }
            listed = inside;
        }
        return rows;
    }

    private static int bitsOf(Item address, int level) {
        return (address.first() == IpAddress.V4 ? V4_BITS : V6_BITS)[level];
    }

    private static Item prefixOf(Item address, int level) {
        if (level == 0) {
            return address;
        }
        int bits = bitsOf(address, level);
        return address.first() == IpAddress.V4
                ? Item.ofAddress(IpAddress.V4, 0, address.third() & (-1L << (Integer.SIZE - bits)))
                : Item.ofAddress(IpAddress.V6, address.second() & (-1L << (Long.SIZE - bits)), 0);
    }
}
