package io.tapscope.registry.type;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * The columns of a stream.
 *
 * @param keyColumns how many leading columns identify a group, in a stream of partial aggregates; otherwise 0
 */
public record Schema(List<Column> columns, int keyColumns) {
    public Schema {
        columns = List.copyOf(columns);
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
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equalsIgnoreCase(name)) {
                return i;
            }
        }
        throw new IllegalArgumentException("no column '" + name + "' among " + names());
    }

    @Override
    public String toString() {
        return columns.stream().map(Column::toString).collect(joining(", ", "(", ")"));
    }
}
