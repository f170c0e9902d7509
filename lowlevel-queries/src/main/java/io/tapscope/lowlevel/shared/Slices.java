package io.tapscope.lowlevel.shared;

import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Cuts time at the edges of several kinds of window. A slice is named by one of its seconds, and no window has an edge
 * inside it. The edges are found as the seconds come, so their common period is never worked out.
 */
final class Slices {
    static final long SECOND = 1_000_000_000;

    /** Packets that are out of order go back and forth over an edge. */
    private static final int REMEMBERED = 1024;

    private final Windows[] windows;
    private final long[] seconds = new long[REMEMBERED];
    private final long[] names = new long[REMEMBERED];
    private long latest = -1;

    Slices(List<SharedCode.Recipient> recipients, NodeContext context) {
        Set<Integer> seen = new HashSet<>();
        windows = recipients.stream()
                .filter(recipient -> seen.add(recipient.windowsNumber()))
                .map(recipient -> new Windows(recipient.windows(), recipient.schema(), context))
                .toArray(Windows[]::new);
        Arrays.fill(seconds, -1);
    }

    /** Seconds of one slice that are met far apart may give it different names. */
    long nameOf(long second) {
        int place = (int) second & (REMEMBERED - 1);
        if (seconds[place] != second) {
            seconds[place] = second;
            names[place] = find(second);
        }
        return names[place];
    }

    private long find(long second) {
        Command beat = new Command.Heartbeat(second * SECOND);
        boolean moved = latest < 0;
        for (Windows each : windows) {
            moved |= each.follow(beat) != Windows.Move.NONE;
        }
        latest = moved ? second : latest;
        return latest;
    }
}
