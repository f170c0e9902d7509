package io.tapscope.capture.source;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.feed.Lines;
import io.tapscope.capture.feed.TextFormat;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lines of a feed. Each row passes for a packet whose frame is that row, so it takes the same way through the threads.
 *
 * @param faults null for a second reading, which has nothing new to tell
 */
record TextChunk(
        Input input,
        FeedSchema feed,
        TextFormat format,
        Lines lines,
        long arrivalNanos,
        @Nullable Faults faults) implements Chunk {

    @Override
    public void forEachBatch(PacketBatch batch, Consumer<PacketBatch> action) {
        try (var allocator = new Allocator(Budget.unlimited())) {
            format.read(lines, allocator, new Lines.Sink() {
                @Override
                public void rows(TupleBatch rows, long[] clockNanos, long line) {
                    fill(batch, rows, clockNanos, line);
                    action.accept(batch);
                }

                @Override
                public void problem(String cause) {
                    if (faults != null) {
                        faults.add(input.name(), positionOf(lines.firstLine()), cause);
                    }
                }
            });
        }
    }

    @Override
    public Chunk again() {
        return new TextChunk(input, feed, format, lines, arrivalNanos, null);
    }

    @Override
    public long earliestNanos() {
        long[] earliest = {Long.MAX_VALUE};
        again().forEachBatch(new PacketBatch(), batch -> earliest[0] = Math.min(earliest[0], Framer.earliest(batch)));
        return earliest[0];
    }

    /** Without an ordered field, a file goes by its lines and a pipe by the time of arrival. */
    private void fill(PacketBatch batch, TupleBatch rows, long[] clockNanos, long line) {
        Frames frames = batch.frames();
        long unordered = input.file() == null ? arrivalNanos : positionOf(line);
        for (int i = 0; i < rows.size(); i++) {
            frames.address[i] = rows.row(i);
            frames.linkType[i] = LinkType.NONE.code();
            batch.timestampNanos[i] = feed.clock() < 0 ? unordered : clockNanos[i];
            batch.interfaceIndex[i] = feed.number();
        }
        batch.positionBias = positionOf(line * (rows.row(1) - rows.row(0))) - rows.row(0);
        batch.filled(rows.size());
    }

    private long positionOf(long offset) {
        return (long) input.number() << Framer.OFFSET_BITS | offset;
    }
}
