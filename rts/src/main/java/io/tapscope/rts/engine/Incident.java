package io.tapscope.rts.engine;

import io.tapscope.capture.field.Tally;
import org.jspecify.annotations.Nullable;

/** Something for CaptureStats, about an interface or a query, that happened between two times of the stream. */
record Incident(
        Tally what, @Nullable String iface, @Nullable String query, long fromNanos, long toNanos, long amount) {}
