package io.tapscope.appliance.cli;

import io.tapscope.appliance.output.Format;
import io.tapscope.appliance.output.RowSink;
import io.tapscope.rts.Query;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Where the rows of a run go. */
final class Outputs implements AutoCloseable {
    private final OutputStream console;
    private final List<RowSink> sinks = new ArrayList<>();
    private final List<OutputStream> files = new ArrayList<>();

    /** The reader of a pipe went away, as {@code head} does. That ends a query, and is no error. */
    static final class ReaderLeftException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    Outputs(OutputStream out, Console.Kind kind) {
        console = kind != Console.Kind.PIPE
                ? out
                : new FilterOutputStream(out) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) {
                        try {
                            this.out.write(bytes, offset, length);
                        } catch (IOException closed) {
                            throw new ReaderLeftException();
                        }
                    }
                };
    }

    void toConsole(Query query, Format format) {
        check(query, format);
        subscribe(query, format, console);
    }

    /** Creates no file unless all queries compile and none of the files exists. */
    void toDirectory(Path directory, List<Query> queries, Format format) throws IOException {
        List<Path> paths = queries.stream()
                .map(query -> directory.resolve(query.name() + "." + format.extension()))
                .toList();
        queries.forEach(query -> check(query, format));
        for (Path path : paths) {
            if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                throw new FileAlreadyExistsException(path.toString());
            }
        }
        Files.createDirectories(directory);
        for (int i = 0; i < paths.size(); i++) {
            files.add(Files.newOutputStream(paths.get(i), StandardOpenOption.CREATE_NEW));
            subscribe(queries.get(i), format, files.getLast());
        }
    }

    /** A query that failed sent no end, so the last rows of its closed windows may still be held. */
    void flush() {
        for (RowSink sink : sinks) {
            try {
                sink.flush();
            } catch (ReaderLeftException | UncheckedIOException alreadyReported) {
                // Only the sink of a failed query holds anything, and that failure is in the summary.
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (OutputStream file : files) {
            file.close();
        }
    }

    private static void check(Query query, Format format) {
        query.compile();
        try {
            format.check(query.schema());
        } catch (IllegalArgumentException unfit) {
            throw new UsageException(query.name() + ": " + unfit.getMessage());
        }
    }

    private void subscribe(Query query, Format format, OutputStream out) {
        sinks.add(format.sink(query.schema(), out));
        query.subscribeToBatches(sinks.getLast());
    }
}
