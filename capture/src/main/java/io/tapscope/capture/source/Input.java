package io.tapscope.capture.source;

import io.tapscope.capture.feed.FeedSchema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One file or pipe of a run.
 *
 * @param number its place among the inputs, which orders packets of equal time
 * @param file null unless it is a regular file, which can be read again
 * @param wasNamed false if it was only found in a directory
 * @param feed tells what its lines hold, once reading starts; null for a capture
 */
record Input(
        String name,
        int number,
        @Nullable Path file,
        Opener opener,
        boolean wasNamed,
        @Nullable Supplier<FeedSchema> feed) {
    @FunctionalInterface
    interface Opener {
        InputStream open() throws IOException;
    }

    /** Reads what {@code plain} gives, which is not compressed. */
    Chunker chunker(Opener plain) {
        return feed == null ? new StreamFramer(this, plain) : new TextChunker(this, feed, plain, new BadLines(false));
    }
}
