package io.tapscope.capture.live;

import io.tapscope.capture.filter.PacketFilter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to capture from interfaces.
 *
 * @param bufferBytes the kernel's buffer for each interface, which its threads share
 * @param slack how long a window waits for packets that arrive out of order
 * @param filter lets the kernel discard early what the capture threads would
 */
public record LiveOptions(
        int threads,
        long bufferBytes,
        boolean promiscuous,
        Duration slack,
        @Nullable PacketFilter filter) {
    public static final long DEFAULT_BUFFER_BYTES = 128 << 20;
}
