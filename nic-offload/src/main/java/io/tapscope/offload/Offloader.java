package io.tapscope.offload;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.source.InputProblem;
import io.tapscope.codegen.generate.ParameterValues;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.offload.device.Device;
import io.tapscope.offload.device.SimulatedCard;
import io.tapscope.offload.generate.Image;
import io.tapscope.offload.generate.MapLayout;
import io.tapscope.offload.option.Offload;
import io.tapscope.offload.option.OffloadStatus;
import io.tapscope.offload.place.Placement;
import io.tapscope.offload.place.Planner;
import io.tapscope.offload.split.Piece;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.TupleBatch;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The host's side of a device. Around each edit of the queries, the program passes all packets to the host, so the edit
 * falls between two packets as it would without offload:
 *
 * <ol>
 *   <li>The high-level thread may {@link #prepare} another program, and calls {@link #pause} before it dates the edit.
 *   <li>The first capture thread, on reaching that time, calls {@link #drainAll} and {@link #resume}.
 * </ol>
 *
 * All else is for that capture thread, unless a method says otherwise.
 */
public final class Offloader implements AutoCloseable {
    private static final long SECOND = 1_000_000_000;

    private final Device device;
    private final Offload mode;
    private final Tables tables;
    private int revisions;
    private long refreshedSecond;
    private boolean stopped;
    private volatile @Nullable Placement next;
    private volatile Placement current;
    private volatile @Nullable String trouble;

    /** Takes the rows of a piece. They are valid during the call. */
    public interface Rows {
        /** Follows the last rows of a table. */
        void drained(Piece piece);
        /** They are {@code evicted} if they go up early because their table is full. */
        void accept(Piece piece, TupleBatch rows, boolean evicted);
    }

    Offloader(Device device, Offload mode) {
        this.device = device;
        this.mode = mode;
        tables = new Tables(device);
        current = new Placement(device.target().name(), List.of(), null);
    }

    /**
     * Readies the program for these nodes, and returns what it will do for them.
     *
     * @param mayRefuse whether to throw if the device refuses it, and this is not {@link Offload#AUTO}
     */
    public List<Piece> prepare(List<NodePlan> nodes, boolean wholeFrames, boolean mayRefuse) throws IOException {
        List<Piece> pieces = Planner.piecesOf(nodes);
        Placement placed = new Planner(device.target(), wholeFrames, ++revisions).place(pieces);
        placed = mode == Offload.AUTO ? placed.ifUseful() : placed;
        try {
            device.load(placed.image() == null ? null : placed.image().program());
        } catch (IOException refused) {
            if (mayRefuse && mode != Offload.AUTO) {
                throw refused;
            }
            device.load(null);
            placed = Placement.onHost(placed.target(), pieces, String.valueOf(refused.getMessage()));
        }
        next = placed;
        return placed.pieces();
    }

    /** Like {@link #stop}, this is for any thread. */
    public synchronized void pause() {
        if (current.image() != null) {
            Memory.putWord(device.map() + MapLayout.REVISION, 0);
            VarHandle.fullFence();
        }
    }

    /** Pauses for good, before the input is ended. */
    public synchronized void stop() {
        stopped = true;
        pause();
    }

    /** After a pause. */
    public void drainAll(Rows rows) {
        tables.drainPaused(rows);
    }

    /** Starts the prepared program, or else the paused one, with these values. Throws if it cannot be attached. */
    public synchronized void resume(Parameters values) throws IOException {
        Placement placed = next;
        next = null;
        if (placed != null) {
            current = placed;
            tables.use(placed.image() == null ? List.of() : placed.image().tables());
            try {
                device.swap();
            } catch (IOException refused) {
                // Whichever program is attached now stays paused.
                current = Placement.onHost(placed.target(), placed.pieces(), String.valueOf(refused.getMessage()));
                tables.use(List.of());
                if (mode != Offload.AUTO) {
                    trouble = refused.getMessage();
                    throw refused;
                }
            }
        }
        Image image = current.image();
        if (image != null && !stopped) {
            image.parameters().forEach((parameter, offset) -> {
                long[] lanes = ParameterValues.lanesOf(parameter, values);
                for (int lane = 0; lane < lanes.length; lane++) {
                    Memory.putWord(device.map() + offset + (long) lane * Long.BYTES, lanes[lane]);
                }
            });
            VarHandle.fullFence();
            Memory.putWord(device.map() + MapLayout.REVISION, image.revision());
        }
    }

    /** Before a heartbeat: gives the rows of the pieces whose windows it closes, and of the tables that are full. */
    public void advance(long clockNanos, Predicate<Piece> closes, Rows rows) {
        if (current.image() == null) {
            return;
        }
        Memory.putWord(device.map() + MapLayout.FLOOR, clockNanos / SECOND);
        boolean newSecond = clockNanos / SECOND != refreshedSecond;
        refreshedSecond = clockNanos / SECOND;
        tables.drain(piece -> piece.isTraffic() ? newSecond : closes.test(piece), rows);
        if (newSecond) {
            try {
                device.refresh(() -> tables.drain(_ -> true, rows));
            } catch (IOException refused) {
                trouble = refused.getMessage();
            }
        }
    }

    /** The packets that reach the host. The kernel has kept the others back already. */
    public PacketBatch sift(PacketBatch batch, Rows rows) {
        return device instanceof SimulatedCard card ? card.sift(batch, () -> tables.evict(rows)) : batch;
    }

    /** The frames that a simulated card has dropped. */
    public long drops() {
        return device instanceof SimulatedCard card ? card.drops() : 0;
    }

    /** The accessors from here on are for any thread. */
    public boolean isSimulated() {
        return mode == Offload.SIM;
    }

    public OffloadStatus status() {
        Placement placed = current;
        return new OffloadStatus(
                mode != Offload.AUTO ? mode : placed.image() == null ? Offload.NONE : Offload.KERNEL,
                placed.describe(),
                device instanceof SimulatedCard card ? card.report() : null);
    }

    /** What last kept the program off an interface, whose packets then went to the host. */
    public List<InputProblem> problems() {
        String last = trouble;
        return last == null ? List.of() : List.of(new InputProblem("offload", -1, last, false));
    }

    @Override
    public void close() {
        device.close();
    }
}
