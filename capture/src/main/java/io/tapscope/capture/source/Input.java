package io.tapscope.capture.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One file or pipe of a run.
 *
 * @param number its place among the inputs, which orders packets of equal time
 * @param file null unless it is a regular file, which can be read again
 * @param wasNamed false if it was only found in a directory
 */
record Input(String name, int number, @Nullable Path file, Opener opener, boolean wasNamed) {
    @FunctionalInterface
    interface Opener {
        InputStream open() throws IOException;
    }
}
