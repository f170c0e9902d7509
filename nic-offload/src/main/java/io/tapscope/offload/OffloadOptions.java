package io.tapscope.offload;

import io.tapscope.capture.filter.Instruction;
import io.tapscope.capture.filter.PacketFilter;
import io.tapscope.capture.live.LiveSource;
import io.tapscope.capture.source.PacketSource;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.offload.device.Kernel;
import io.tapscope.offload.device.SimulatedCard;
import io.tapscope.offload.generate.Hook;
import io.tapscope.offload.generate.Target;
import io.tapscope.offload.option.CardProfile;
import io.tapscope.offload.option.Offload;
import io.tapscope.offload.place.Placement;
import io.tapscope.offload.place.Planner;
import io.tapscope.offload.split.Piece;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was asked for.
 *
 * @param memoryBytes the budget of the queries, to which the kernel's map is scaled
 */
public record OffloadOptions(Offload mode, CardProfile card, long memoryBytes) {
    /** What would run where in a live capture or, for the simulated card, in any. */
    public String explain(List<NodePlan> nodes, boolean wholeFrames) {
        List<Piece> pieces = Planner.piecesOf(nodes);
        try {
            if (mode == Offload.AUTO) {
                Target target = kernel(List.of());
                Kernel.checkPermission();
                return new Planner(target, wholeFrames, 1)
                        .place(pieces)
                        .ifUseful()
                        .describe();
            }
            return mode == Offload.NONE
                    ? Placement.onHost("nothing", pieces, "offload is off").describe()
                    : new Planner(
                                    mode == Offload.SIM ? SimulatedCard.targetOf(card, List.of()) : kernel(List.of()),
                                    wholeFrames,
                                    1)
                            .place(pieces)
                            .describe();
        } catch (IOException refused) {
            return Placement.onHost("nothing", pieces, String.valueOf(refused.getMessage()))
                    .describe();
        }
    }

    /**
     * Null if all stays on the host.
     *
     * @param speed the multiple of their own pace at which packets arrive, or 0 if they wait
     */
    public @Nullable Offloader open(PacketSource source, @Nullable PacketFilter filter, double speed)
            throws IOException {
        try {
            if (mode == Offload.NONE || (mode == Offload.AUTO && !source.isLive())) {
                return null;
            }
            List<Instruction> classic = filter == null ? List.of() : filter.forEthernet();
            if (filter != null && classic.isEmpty()) {
                throw new IOException("offload is for Ethernet, and the filter is not");
            }
            if (mode == Offload.SIM) {
                return new Offloader(new SimulatedCard(card, classic, speed), mode);
            }
            if (!(source instanceof LiveSource live)) {
                throw new IllegalArgumentException(
                        "the kernel sees only live packets; name an interface with -i, or use --offload sim");
            }
            return new Offloader(new Kernel(live, kernel(classic)), mode);
        } catch (IOException refused) {
            if (mode == Offload.AUTO) {
                return null;
            }
            throw refused;
        }
    }

    private Target kernel(List<Instruction> filter) throws IOException {
        return Kernel.targetOf(mode == Offload.XDP ? Hook.XDP : Hook.SOCKET, memoryBytes, filter);
    }
}
