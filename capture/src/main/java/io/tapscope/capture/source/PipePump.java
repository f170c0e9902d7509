package io.tapscope.capture.source;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads and decompresses a pipe on its own thread. A read from here gives 0 bytes when the pipe is idle. */
final class PipePump extends InputStream {
    private static final int PIECES = 16;
    private static final int PIECE_BYTES = 1 << 16;
    private static final long IDLE_MILLIS = 50;

    private final BlockingQueue<Piece> filled = new ArrayBlockingQueue<>(PIECES);
    private final BlockingQueue<Piece> empty = new ArrayBlockingQueue<>(PIECES);
    private final Thread pump;

    private static final class Piece {
        final byte[] bytes = new byte[PIECE_BYTES];
        int length;

        @Nullable
        IOException failure;
    }

    PipePump(Input input) {
        for (int i = 0; i < PIECES; i++) {
            empty.add(new Piece());
        }
        pump = Thread.ofPlatform().name("pipe").daemon().start(() -> pump(input));
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        Piece piece;
        try {
            piece = filled.poll(IDLE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        if (piece == null) {
            return 0;
        }
        if (piece.failure != null) {
            throw piece.failure;
        }
        int read = piece.length;
        System.arraycopy(piece.bytes, 0, into, offset, Math.max(0, read));
        empty.add(piece);
        return read;
    }

    @Override
    public int read() {
        throw new UnsupportedOperationException("a pipe is read in whole pieces");
    }

    /** Does not wait: the pump may be in a read that never returns, and it holds no memory outside the heap. */
    @Override
    public void close() {
        pump.interrupt();
    }

    private void pump(Input input) {
        Piece piece = empty.remove();
        try (InputStream in = Compression.decompress(input.opener().open())) {
            for (piece.length = in.read(piece.bytes); piece.length >= 0; piece.length = in.read(piece.bytes)) {
                filled.add(piece);
                piece = empty.take();
            }
        } catch (IOException failure) {
            piece.failure = failure;
        } catch (InterruptedException closed) {
            return;
        }
        filled.add(piece);
    }
}
