package io.tapscope.capture.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Logs that have an end, as one stream. It gives no heartbeats, so the answer is exact in any order of their rows. */
final class RecordReplay implements PacketSource {
    private final List<RecordChunker> logs;
    private int current;
    private volatile boolean finished;

    RecordReplay(List<RecordChunker> logs) {
        this.logs = logs;
    }

    @Override
    public int usefulThreads() {
        return Integer.MAX_VALUE;
    }

    @Override
    public void deliverTo(PacketReceiver receiver) {
        try (ChunkBuffer buffer = new ChunkBuffer(1)) {
            while (receiver.wantsMore() && !finished) {
                Chunk chunk = take(buffer);
                if (chunk != null) {
                    chunk.forEachBatch(buffer.batch, receiver::accept);
                }
            }
        }
    }

    @Override
    public void finish() {
        finished = true;
    }

    @Override
    public List<InputProblem> problems() {
        return logs.stream().flatMap(log -> log.problems().stream()).toList();
    }

    @Override
    public void close() {
        logs.forEach(RecordChunker::close);
    }

    private synchronized @Nullable Chunk take(ChunkBuffer buffer) {
        while (current < logs.size() && logs.get(current).hasEnded()) {
            current++;
        }
        if (current == logs.size()) {
            finished = true;
            return null;
        }
        return logs.get(current).next(buffer, PacketSources.CHUNK_BYTES);
    }
}
