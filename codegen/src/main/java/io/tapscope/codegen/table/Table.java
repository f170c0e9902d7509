package io.tapscope.codegen.table;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.feed.FeedField;
import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.feed.TextTables;
import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.registry.state.FixedRows;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A file of rows. Its methods throw an {@link IllegalArgumentException}, with a message for the user, if it is unfit.
 */
public final class Table {
    public static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(1);

    private final Library library;
    private final FeedSchema stored;
    private final List<Integer> key;
    private final Duration interval;
    private final Watched<FixedRows> rows;

    /** No two rows may agree in the columns of the {@code key}, if there is one. */
    public Table(Library library, String file, List<FeedField> fields, List<Integer> key, Duration interval) {
        this.library = library;
        this.key = key;
        this.interval = interval;
        stored = FeedSchema.unordered(
                "the table",
                Stream.concat(fields.stream(), Stream.of(FeedField.of("line", Type.INT, FeedField.LINE)))
                        .toList());
        FeedSchema schema = stored;
        rows = library.open(file, List.of(schema, key), interval, text -> {
            FixedRows read = TextTables.read(text, schema);
            return key.isEmpty()
                    ? read
                    : new TableIndex(read, schema.schema(), key).requireUnique().rows();
        });
    }

    /** A CSV file whose header names its columns. */
    public static Table inferred(Library library, String file) {
        List<FeedField> fields = library.open(file, "columns", Duration.ofDays(36_500), TextTables::infer)
                .get();
        return new Table(library, file, fields, List.of(), DEFAULT_INTERVAL);
    }

    public String name() {
        return rows.name();
    }

    /** The layout of its rows. The last column is the number of the line, and not for queries. */
    public Schema schema() {
        return stored.schema();
    }

    public Supplier<FixedRows> rows() {
        return rows;
    }

    /** Whether no two rows agree in these columns, by its declaration or as the file is now. */
    public boolean isUniqueIn(List<Integer> columns) {
        return key.isEmpty() ? new TableIndex(rows.get(), schema(), columns).isUnique() : columns.containsAll(key);
    }

    /**
     * A function from the values of these columns to the address of a row that has them.
     *
     * @param unique whether a version of the file in which several have them must be refused
     */
    public ScalarFunction lookup(List<Integer> columns, boolean unique) {
        FeedSchema schema = stored;
        List<Integer> declaredKey = key;
        Watched<TableIndex> index = library.open(name(), List.of(schema, key, columns, unique), interval, text -> {
            FixedRows read = TextTables.read(text, schema);
            if (!declaredKey.isEmpty() && !declaredKey.equals(columns)) {
                new TableIndex(read, schema.schema(), declaredKey).requireUnique();
            }
            TableIndex made = new TableIndex(read, schema.schema(), columns);
            return unique || declaredKey.equals(columns) ? made.requireUnique() : made;
        });
        return index.shared(new ScalarFunction(
                "row of '" + name() + "'",
                columns.stream().map(column -> schema().column(column).type()).toList(),
                Type.INT,
                ScalarFunction.Form.FALLIBLE,
                IntStream.range(0, columns.size())
                        .mapToObj(i -> ".key($" + i + ")")
                        .collect(joining("", "$P", ".find(e)")),
                20,
                new ScalarFunction.Preparer(TableIndex.Probe.class, columns.size(), _ -> new TableIndex.Probe(index))));
    }
}
