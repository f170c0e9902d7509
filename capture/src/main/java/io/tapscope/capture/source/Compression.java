package io.tapscope.capture.source;

import com.github.luben.zstd.ZstdIOException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;

/** The compressed forms of a capture. They are told by content, since a pipe has no name. */
enum Compression {
    NONE,
    GZIP,
    ZSTD;

    private static final int BUFFER_BYTES = 1 << 16;

    static Compression of(byte[] head) {
        int magic = head.length < Integer.BYTES ? 0 : ByteBuffer.wrap(head).getInt();
        boolean skippableZstdFrame = (magic & 0xf0ff_ffff) == 0x502a_4d18;
        return magic >>> 16 == 0x1f8b ? GZIP : magic == 0x28b5_2ffd || skippableZstdFrame ? ZSTD : NONE;
    }

    static InputStream decompress(InputStream raw) throws IOException {
        PushbackInputStream in = new PushbackInputStream(raw, Integer.BYTES);
        byte[] head = in.readNBytes(Integer.BYTES);
        in.unread(head);
        return switch (of(head)) {
            case NONE -> in;
            case GZIP -> new WholeGzip(new Counted(in, new AtomicLong()), BUFFER_BYTES);
            case ZSTD -> new BoundedZstd(in);
        };
    }

    /** Whether the compressed bytes merely end too soon, as when their writer was killed. */
    static boolean isCutOff(IOException failure) {
        return failure instanceof EOFException
                || (failure instanceof ZstdIOException zstd && "Truncated source".equals(zstd.getMessage()));
    }
}
