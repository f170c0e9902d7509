package io.tapscope.capture.source;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A UDP listener, read like a pipe. What its socket drops counts as the kernel's drops. */
final class DatagramSource implements Chunker {
    private final DatagramListener listener;
    private final Chunker framer;
    private long reportedDrops;

    DatagramSource(InetSocketAddress address) throws IOException {
        listener = new DatagramListener(address);
        Input input = new Input("udp:" + address.getPort(), 0, null, () -> listener, true, null);
        framer = input.chunker(() -> new PipePump(input));
    }

    @Override
    public @Nullable Chunk next(ChunkBuffer buffer, int wantedBytes) {
        return framer.next(buffer, wantedBytes);
    }

    @Override
    public long takeDrops() {
        long before = reportedDrops;
        reportedDrops = Math.max(before, listener.drops());
        return reportedDrops - before;
    }

    @Override
    public boolean hasEnded() {
        return framer.hasEnded();
    }

    @Override
    public boolean isWithinRecord() {
        return framer.isWithinRecord();
    }

    @Override
    public List<InputProblem> problems() {
        return framer.problems();
    }

    @Override
    public void close() {
        framer.close();
        CloseHelper.quietClose(listener);
    }
}
