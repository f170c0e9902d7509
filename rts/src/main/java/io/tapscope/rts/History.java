package io.tapscope.rts;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.source.InputProblem;
import io.tapscope.codegen.analyze.CaptureStats;
import io.tapscope.registry.type.Schema;
import io.tapscope.rts.engine.Deployment;
import io.tapscope.rts.store.JournalHeader;
import io.tapscope.rts.store.JournalReader;
import io.tapscope.rts.store.RowDecoder;
import io.tapscope.rts.store.StateDirectory;
import io.tapscope.rts.store.StoredRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The journals of a state directory, as {@code FROM journal(name)} reads them. A server may be writing them. */
final class History {
    private final @Nullable Path state;
    private final List<InputProblem> problems = new CopyOnWriteArrayList<>();

    History(@Nullable Path state) {
        this.state = state;
    }

    Schema schemaOf(String query) {
        if (state == null) {
            throw new IllegalArgumentException(
                    "a journal is read by 'tapscope run' with --state DIR, and not by a standing query");
        }
        JvmFlags.requireForJournals();
        try {
            JournalHeader header = query.matches("\\w[\\w.-]*") ? JournalHeader.read(directoryOf(query)) : null;
            if (header == null) {
                throw new IllegalArgumentException("there is no journal of " + query + " in " + state);
            }
            return header.schema();
        } catch (IOException unreadable) {
            throw new IllegalArgumentException(String.valueOf(unreadable.getMessage()), unreadable);
        }
    }

    Deployment.Feed feed(String query, Schema schema) {
        return (output, wanted) -> {
            try (var reader = new JournalReader(directoryOf(query));
                    var decoder = new RowDecoder(schema)) {
                long position = 0;
                StoredRows rows;
                while (wanted.getAsBoolean() && (rows = reader.read(position)) != null) {
                    if (position > 0 && rows.first() > position) {
                        report(query, "rows " + position + " to " + (rows.first() - 1) + " are missing");
                    }
                    output.accept(decoder.decode(rows, rows.first()));
                    position = rows.end();
                }
            } catch (IOException unreadable) {
                report(query, "cannot be read: " + unreadable.getMessage());
            }
        };
    }

    List<InputProblem> problems() {
        return List.copyOf(problems);
    }

    private void report(String query, String cause) {
        problems.add(new InputProblem("the journal of " + query, -1, cause, true));
    }

    private Path directoryOf(String query) {
        Path directory = StateDirectory.journalOf(requireNonNull(state), query);
        boolean builtIn = query.equalsIgnoreCase(CaptureStats.STREAM) && !Files.exists(directory);
        return builtIn ? StateDirectory.journalOf(state, CaptureStats.QUERY) : directory;
    }
}
