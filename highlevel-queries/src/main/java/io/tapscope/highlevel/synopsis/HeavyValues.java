package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Type;
import java.util.List;

/** The values with the greatest totals: a number of them, or those that have a share of the whole. */
final class HeavyValues extends Frequencies implements Listing {
    private static final int MOST_VALUES = 1000;

    private final boolean weighted;

    HeavyValues(Type type, boolean weighted) {
        super(type);
        this.weighted = weighted;
    }

    @Override
    public void add(RowView arguments) {
        count(0, Item.of(arguments, type), Arguments.weight(arguments, weighted));
    }

    @Override
    public List<Column> columns() {
        return Counted.columns(type);
    }

    @Override
    public List<List<Object>> result(List<Object> arguments) {
        return arguments.getFirst() instanceof Double
                ? Counted.withShare(counted(0), Arguments.share(arguments), total(0))
                : Counted.rows(counted(0), Arguments.count(arguments, MOST_VALUES, "values"));
    }
}
