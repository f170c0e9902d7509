package io.tapscope.capture.source;

import io.tapscope.registry.memory.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The chunks of a capture that can only be read forwards. */
final class StreamFramer implements Chunker {
    private final Input.Opener opener;
    private final Framer framer;
    private @Nullable InputStream in;

    /** The start of a record that the last chunk did not complete. */
    private byte[] carried = {};

    private @Nullable IOException failure;
    private boolean exhausted;
    private boolean ended;

    /** Reads what {@code opener} gives, which is not compressed. */
    StreamFramer(Input input, Input.Opener opener) {
        this.opener = opener;
        framer = new Framer(input, Integer.MAX_VALUE);
    }

    @Override
    public @Nullable Chunk next(ChunkBuffer buffer, int wantedBytes) {
        long start = buffer.start();
        Memory.write(carried, carried.length, start);
        long end = start + carried.length;
        // To read while whole chunks are left over would in the end overrun the buffer.
        PacketChunk chunk = carried.length >= wantedBytes ? framer.frame(start, end, buffer.batch) : null;

        for (int read = 1; chunk == null && read > 0 && !framer.hasStopped(); ) {
            try {
                read = exhausted ? -1 : read(buffer.transfer);
            } catch (IOException thrown) {
                failure = thrown;
                read = -1;
            }
            exhausted = read < 0;
            Memory.write(buffer.transfer, Math.max(0, read), end);
            end += Math.max(0, read);
            chunk = end - start >= wantedBytes || exhausted ? framer.frame(start, end, buffer.batch) : null;
        }
        long rest = chunk == null ? start : chunk.to();
        carried = Memory.read(rest, (int) (end - rest));
        if (chunk != null && carried.length > 0 && !framer.hasStopped()) {
            // A chunk ends early where the format changes, so whole records may be left.
            return chunk;
        }
        if (failure != null && !Compression.isCutOff(failure)) {
            framer.fail("cannot be read further: " + failure.getMessage());
        } else if (exhausted) {
            framer.finish(failure != null || carried.length > 0);
        }
        if (exhausted || framer.hasStopped()) {
            close();
        }
        return chunk;
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    @Override
    public boolean isWithinRecord() {
        return carried.length > 0;
    }

    @Override
    public List<InputProblem> problems() {
        return framer.problems();
    }

    @Override
    public void close() {
        ended = true;
        try {
            if (in != null) {
                in.close();
            }
        } catch (IOException unclosed) {
            framer.fail("cannot be closed: " + unclosed.getMessage());
        }
    }

    private int read(byte[] into) throws IOException {
        if (in == null) {
            in = opener.open();
        }
        return in.read(into);
    }
}
