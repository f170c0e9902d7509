package io.tapscope.capture.source;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Zstandard within the library's own bound on memory, which it names when a file asks for more. */
final class BoundedZstd extends ZstdInputStream {
    BoundedZstd(InputStream raw) throws IOException {
        super(raw);
    }

    @Override
    public synchronized int read(byte[] into, int offset, int length) throws IOException {
        try {
            return super.read(into, offset, length);
        } catch (ZstdIOException failure) {
            if (Math.abs(failure.getErrorCode()) != Zstd.errFrameParameterWindowTooLarge()) {
                throw failure;
            }
            throw new IOException(
                    "its zstd window is over the limit of 128 MiB; pipe it through 'zstd -dc --long=31'", failure);
        }
    }
}
