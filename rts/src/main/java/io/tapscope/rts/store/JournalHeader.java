package io.tapscope.rts.store;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.ScriptParser;
import io.tapscope.codegen.parse.Statement;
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

    /** Whether both are of one query. Its sinks change no row, so they may differ. */
    boolean hasRowsOf(JournalHeader other) {
        return columns.equals(other.columns)
                && (text.equals(other.text) || withoutSinks(text).equals(withoutSinks(other.text)));
    }

    void write(Path journal) throws IOException {
        JsonFiles.write(journal.resolve(FILE), this);
    }

    private static String withoutSinks(String gsql) {
        try {
            String rest = gsql;
            for (Statement.Option option :
                    ScriptParser.parse(Script.of(gsql)).getFirst().options().reversed()) {
                if (option.name().equalsIgnoreCase("sink")) {
                    rest = rest.substring(
                                    0, rest.offsetByCodePoints(0, option.span().start()))
                            + rest.substring(rest.offsetByCodePoints(
                                            0, option.span().end()))
                                    .replaceFirst("^[;\\s]+", "");
                }
            }
            return rest;
        } catch (QueryException ofAnotherVersion) {
            return gsql;
        }
    }
}
