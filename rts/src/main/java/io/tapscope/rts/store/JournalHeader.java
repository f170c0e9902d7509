package io.tapscope.rts.store;

import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a journal holds: the rows of this text, in these columns. */
public record JournalHeader(String query, String text, List<Heading> columns, long retentionMillis) {
    private static final String FILE = "journal.json";

    public record Heading(String name, Type type) {}

    public static JournalHeader of(String query, String text, Schema schema, long retentionMillis) {
        return new JournalHeader(
                query,
                text,
                schema.columns().stream()
                        .map(column -> new Heading(column.name(), column.type()))
                        .toList(),
                retentionMillis);
    }

    /** Null if the directory holds no journal. */
    public static @Nullable JournalHeader read(Path journal) throws IOException {
        return Files.exists(journal.resolve(FILE)) ? JsonFiles.read(journal.resolve(FILE), JournalHeader.class) : null;
    }

    /** Every column is stored as wide as its type allows, so the bytes do not depend on what the compiler infers. */
    public Schema schema() {
        return new Schema(
                columns.stream()
                        .map(column -> new Column(column.name, column.type, true, Long.SIZE, Ordering.NONE))
                        .toList(),
                0);
    }

    void write(Path journal) throws IOException {
        JsonFiles.write(journal.resolve(FILE), this);
    }
}
