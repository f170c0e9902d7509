package io.tapscope.capture.filter;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.registry.tuple.Batch;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One capture thread's pcap filter and de-duplication. */
public final class Sieve {
    private final @Nullable PacketFilter filter;
    private final @Nullable Duplicates duplicates;
    private final boolean cutByKernel;
    private final PacketBatch kept = new PacketBatch();
    private final PacketBatch removed = new PacketBatch();
    private final int[] keptIndexes = new int[Batch.CAPACITY];
    private final int[] copyIndexes = new int[Batch.CAPACITY];

    /**
     * Makes a sieve that removes copies within {@code duplicateWindow}, unless that is zero.
     *
     * @param cutByKernel whether a frame is cut short only after the filter has accepted all of it
     */
    public Sieve(@Nullable PacketFilter filter, Duration duplicateWindow, boolean cutByKernel) {
        this.filter = filter;
        this.cutByKernel = cutByKernel;
        duplicates = duplicateWindow.isZero() ? null : new Duplicates(duplicateWindow);
    }

    /** Whether copies must arrive close together, which takes one thread that reads its inputs in step. */
    public boolean needsOrder() {
        return duplicates != null;
    }

    /** The packets that pass, valid until the next call. */
    public PacketBatch apply(PacketBatch batch) {
        int passed = 0;
        int copies = 0;
        for (int i = batch.from(), to = batch.to(); i < to; i++) {
            if (filter == null || matches(filter, batch.frames(), i)) {
                if (duplicates != null && duplicates.isCopy(batch, i)) {
                    copyIndexes[copies++] = i;
                } else {
                    keptIndexes[passed++] = i;
                }
            }
        }
        removed.gather(batch, copyIndexes, copies);
        return passed == batch.size() ? batch : kept.gather(batch, keptIndexes, passed);
    }

    /** The copies that the last call removed. */
    public PacketBatch copies() {
        return removed;
    }

    private boolean matches(PacketFilter program, Frames frames, int i) {
        int verdict = program.testFor(frames.linkType[i])
                .test(frames.address[i], frames.capturedLength[i], frames.wireLength[i]);
        return verdict == FrameTest.ACCEPT
                || (verdict == FrameTest.CUT && cutByKernel && frames.capturedLength[i] < frames.wireLength[i]);
    }
}
