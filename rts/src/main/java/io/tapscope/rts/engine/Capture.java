package io.tapscope.rts.engine;

import io.tapscope.capture.filter.PacketFilter;
import io.tapscope.capture.filter.Sieve;
import io.tapscope.capture.source.InputProblem;
import io.tapscope.capture.source.PacketSource;
import io.tapscope.offload.Offloader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open source of packets, and what removes some of them before the queries.
 *
 * @param duplicateWindow zero if copies are kept
 */
public record Capture(
        PacketSource source,
        @Nullable PacketFilter filter,
        Duration duplicateWindow,
        @Nullable Offloader offloader) {
    public void close() {
        source.close();
        if (offloader != null) {
            offloader.close();
        }
    }

    public List<InputProblem> problems() {
        List<InputProblem> problems = new ArrayList<>(source.problems());
        problems.addAll(filter == null ? List.of() : filter.problems());
        problems.addAll(offloader == null ? List.of() : offloader.problems());
        return problems;
    }

    int usefulThreads() {
        return duplicateWindow.isZero() && (offloader == null || !offloader.isSimulated()) ? source.usefulThreads() : 1;
    }

    @Nullable
    Sieve newSieve() {
        return filter == null && duplicateWindow.isZero() ? null : new Sieve(filter, duplicateWindow, source.isLive());
    }
}
