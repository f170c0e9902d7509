package io.tapscope.registry.type;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns of a stream.
 *
 * @param keyColumns how many leading columns identify a group, in a stream of partial aggregates; otherwise 0
 * @param parts the columns at which a new word of the row starts, besides the first after the key
 */
public record Schema(List<Column> columns, int keyColumns, List<Integer> parts) {
    public Schema {
        columns = List.copyOf(columns);
    }

    public Schema(List<Column> columns, int keyColumns) {
        this(columns, keyColumns, List.of());
    }

    /** The schema of a row of this one with a row of the other right behind it. Neither may be empty. */
    public Schema followedBy(Schema other) {
        List<Integer> starts = new ArrayList<>(parts);
        starts.add(size());
        starts.add(size() + other.keyColumns);
        other.parts.forEach(start -> starts.add(size() + start));
        return new Schema(
                Stream.concat(columns.stream(), other.columns.stream()).toList(), keyColumns, starts);
    }

    public int size() {
        return columns.size();
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    /** The position of the first column with this name, in any case. */
    public int indexOf(String name) {
        int index = find(name);
        if (index < 0) {
            throw new IllegalArgumentException("no column '" + name + "' among " + names());
        }
        return index;
    }

    /** The same, but -1 if there is none. */
    public int find(String name) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equalsIgnoreCase(name)) {
                return i;
            }
        }
        return -1;
    }

    @Override
    public String toString() {
        return columns.stream().map(Column::toString).collect(joining(", ", "(", ")"));
    }
}
