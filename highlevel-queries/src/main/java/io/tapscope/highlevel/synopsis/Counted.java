package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Type;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A value whose total is at most {@code estimate}, and at least that less {@code error}. */
record Counted(Item item, long estimate, long error) {
    static final Comparator<Counted> HEAVIEST_FIRST =
            Comparator.comparingLong(Counted::estimate).reversed().thenComparing(Counted::item);

    static List<Column> columns(Type type) {
        return List.of(
                Listing.column(Listing.VALUE, type),
                Listing.column("estimate", Type.INT),
                Listing.column("error", Type.INT));
    }

    /** Those that may have a share of the total, as rows. */
    static List<List<Object>> withShare(Stream<Counted> all, double share, long total) {
        return rows(all.filter(each -> each.estimate >= share * total), Long.MAX_VALUE);
    }

    static List<List<Object>> rows(Stream<Counted> all, long most) {
        return all.sorted(HEAVIEST_FIRST)
                .limit(most)
                .map(each -> List.<Object>of(each.item, each.estimate, each.error))
                .toList();
    }
}
