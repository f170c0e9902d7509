package io.tapscope.rts.engine;

import io.tapscope.capture.filter.PacketFilter;
import io.tapscope.capture.filter.Sieve;
import io.tapscope.capture.source.InputProblem;
import io.tapscope.capture.source.PacketSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open source of packets, and what removes some of them before the queries.
 *
 * @param duplicateWindow zero if copies are kept
 */
public record Capture(PacketSource source, @Nullable PacketFilter filter, Duration duplicateWindow) {
    public List<InputProblem> problems() {
        List<InputProblem> problems = new ArrayList<>(source.problems());
        problems.addAll(filter == null ? List.of() : filter.problems());
        return problems;
    }

    int usefulThreads() {
        return duplicateWindow.isZero() ? source.usefulThreads() : 1;
    }

    @Nullable
    Sieve newSieve() {
        return filter == null && duplicateWindow.isZero() ? null : new Sieve(filter, duplicateWindow, source.isLive());
    }
}
