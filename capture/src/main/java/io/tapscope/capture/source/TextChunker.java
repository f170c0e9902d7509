package io.tapscope.capture.source;

import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.feed.Lines;
import io.tapscope.capture.feed.TextFormat;
import io.tapscope.capture.feed.TextTables;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts a feed at the ends of records, so that several threads can read it. */
final class TextChunker implements Chunker {
    private static final int READ_BYTES = 1 << 16;

    private final Input input;
    private final Supplier<FeedSchema> feed;
    private final Input.Opener opener;
    private final BadLines faults;
    private @Nullable InputStream in;
    private @Nullable TextFormat format;
    private byte[] text = {};
    private int length;
    private long line = 1;
    private boolean ended;

    TextChunker(Input input, Supplier<FeedSchema> feed, Input.Opener opener, BadLines faults) {
        this.input = input;
        this.feed = feed;
        this.opener = opener;
        this.faults = faults;
    }

    @Override
    public @Nullable Chunk next(ChunkBuffer buffer, int wantedBytes) {
        return next(wantedBytes);
    }

    @Nullable
    Chunk next(int wantedBytes) {
        try {
            Chunk chunk = null;
            for (int read = 1; chunk == null && read > 0 && !ended; ) {
                read = read(wantedBytes);
                chunk = read < 0 || length >= wantedBytes ? cut(read < 0) : null;
            }
            return chunk;
        } catch (IllegalArgumentException unfit) {
            fail(String.valueOf(unfit.getMessage()));
        } catch (IOException unreadable) {
            fail("cannot be read from line " + line + " on: " + unreadable.getMessage());
        }
        return null;
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    @Override
    public boolean isWithinRecord() {
        return length > 0;
    }

    @Override
    public List<InputProblem> problems() {
        return faults.problems();
    }

    @Override
    public void close() {
        ended = true;
        try {
            if (in != null) {
                in.close();
            }
        } catch (IOException unclosed) {
            faults.add(input.name(), -1, "cannot be closed: " + unclosed.getMessage());
        }
    }

    /** A file is read in steps of fixed size, so that a second reading gives the same chunks. */
    private int read(int wantedBytes) throws IOException {
        if (in == null) {
            in = opener.open();
        }
        int step = input.file() == null ? READ_BYTES : Math.min(READ_BYTES, wantedBytes);
        if (text.length - length < step) {
            text = Arrays.copyOf(text, Math.max(wantedBytes, 2 * length) + step);
        }
        int read = input.file() == null ? in.read(text, length, step) : in.readNBytes(text, length, step);
        length += Math.max(0, read);
        return read == 0 && input.file() != null ? -1 : read;
    }

    /** At the end, whole records go first, so that a fault in the last costs no other. */
    private @Nullable Chunk cut(boolean atEnd) {
        int from = line == 1 ? TextFormat.startOf(text, length) : 0;
        if (format == null) {
            int whole = atEnd ? length : TextFormat.lastLineEnd(text, from, length);
            format = TextFormat.of(new Lines(text, from, whole, line), feed.get(), atEnd);
        }
        int end = format == null ? from : format.lastEnd(text, from, length);
        if (format != null && end == from && atEnd) {
            TextTables.requireClosedQuotes(format, new Lines(text, from, length, line));
            end = length;
        }
        if (format == null || end == from) {
            if (length > TextFormat.MAX_RECORD_BYTES) {
                fail("line " + line + " is over 1 MiB long, or has a quote that is never closed; the rest is left out");
            } else if (atEnd) {
                close();
            }
            return null;
        }
        Lines lines = new Lines(text, from, end, line);
        line += Lines.count(text, from, end);
        text = Arrays.copyOfRange(text, end, length);
        length = text.length;
        return new TextChunk(input, feed.get(), format, lines, System.currentTimeMillis() * 1_000_000, faults);
    }

    private void fail(String cause) {
        faults.add(input.name(), -1, cause);
        close();
    }
}
