package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.lowlevel.Gate;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.traffic.Frame;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;

class GateTest {
    private static final int FLOWS = 20_000;

    @Test
    void aSampleByFlowKeepsBothDirectionsAtItsRateAndLiesWithinALargerOne() {
        Set<Long> half = keptPorts(1, false);
        Set<Long> eighth = keptPorts(3, false);
        assertThat(half.size()).isCloseTo(FLOWS / 2, Percentage.withPercentage(4));
        assertThat(eighth.size()).isCloseTo(FLOWS / 8, Percentage.withPercentage(8));
        assertThat(half.containsAll(eighth)).isTrue();
        assertThat(keptPorts(3, true).equals(eighth)).isTrue();
    }

    /** The clients' ports of the flows that pass. */
    private static Set<Long> keptPorts(int halvings, boolean replies) {
        Gate gate = Gate.byFlow(false, new SplittableRandom(1).nextLong());
        PacketBatch batch = new PacketBatch();
        Set<Long> kept = new HashSet<>();
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            for (int port = 0; port < FLOWS; port++) {
                Frame frame = replies
                        ? Frame.payload(0)
                                .udp(53, port)
                                .ip("10.0.0.2", "10.0.0.1")
                                .ethernet()
                        : Frame.payload(0)
                                .udp(port, 53)
                                .ip("10.0.0.1", "10.0.0.2")
                                .ethernet();
                batch.frames().address[0] = memory.copyOf(frame.bytes(frame.length()));
                batch.frames().capturedLength[0] = frame.length();
                batch.frames().wireLength[0] = frame.length();
                batch.frames().linkType[0] = LinkType.ETHERNET.code();
                batch.filled(1);
                if (gate.apply(batch, halvings).size() == 1) {
                    kept.add((long) port);
                }
            }
        }
        return kept;
    }
}
