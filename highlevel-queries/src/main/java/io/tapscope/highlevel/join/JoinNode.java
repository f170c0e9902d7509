package io.tapscope.highlevel.join;

import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.kernel.Windows;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.spill.SpillFile;
import io.tapscope.registry.spill.SpillQueue;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/**
 * Joins two streams. A left row waits until the clock shows that all of its partners have come, and a right row stays
 * until no left row can want it. The rows leave in the order of the left input, whatever the timing of the two.
 */
public final class JoinNode implements Node<TupleBatch> {
    private static final long SECOND = 1_000_000_000;

    private final NodeContext context;
    private final JoinCode code;
    private final SpillQueue left;
    private final Arrivals arrivals = new Arrivals();
    private final RightRows right;
    private final RightRuns spilled;
    private final Matcher matcher;
    private final Windows complete;
    private final Windows expired;
    private final List<Input> inputs;
    private long clockNanos;
    private long announcedNanos;

    /** Which rows of a side the clock has made {@code late}, and which it has {@code passed} for the other side. */
    public record Timing(WindowCode late, WindowCode passed) {}

    private record Input(Windows late, TupleBatch onTime, Consumer<TupleBatch> keep) {}

    public JoinNode(JoinCode code, Timing leftTiming, Timing rightTiming, NodeContext context) {
        this.context = context;
        this.code = code;
        SpillFile file = new SpillFile(context);
        left = new SpillQueue(new Layout(code.left().schema()), file, context.allocator());
        right = new RightRows(code.right(), context.allocator().elastic());
        spilled = new RightRuns(code.right(), right, file);
        matcher = new Matcher(code, context);
        complete = new Windows(leftTiming.passed, code.left().schema(), context);
        expired = new Windows(rightTiming.passed, code.right().schema(), context);
        inputs = List.of(
                input(code.left().schema(), leftTiming, this::keepLeft),
                input(code.right().schema(), rightTiming, this::keepRight));
    }

    @Override
    public void accept(TupleBatch batch) {
        accept(0, batch);
    }

    @Override
    public void accept(int number, TupleBatch batch) {
        Input input = inputs.get(number);
        context.counters().late += input.late.dropLate(batch, input.onTime, input.keep);
    }

    @Override
    public void accept(Command command) {
        Windows.Move move = complete.follow(command);
        boolean everything = move == Windows.Move.ALL || move == Windows.Move.BACK;
        context.counters().reopenings += move == Windows.Move.BACK ? 1 : 0;
        inputs.forEach(input -> input.late.follow(command));
        if (everything || spilled.runs.isEmpty() || !isWithinSecond(command)) {
            release(everything);
        }
        if (everything) {
            right.queue.clear();
            spilled.runs.discard(_ -> true);
        }
        matcher.follow(command);
        if (!(command instanceof Command.Heartbeat beat)) {
            expired.follow(command);
            context.output().accept(command);
            return;
        }
        clockNanos = beat.clockNanos();
        // The rows that still wait here are not behind the clock that the readers get.
        long heldNanos = arrivals.clockNanos(clockNanos);
        if (heldNanos != announcedNanos) {
            announcedNanos = heldNanos;
            Command held = new Command.Heartbeat(heldNanos);
            expired.follow(held);
            context.output().accept(held);
        }
        while (!right.queue.isEmpty() && expired.isClosed(right.queue.oldest())) {
            right.queue.remove();
        }
        spilled.expire(expired);
        right.link();
        // Other queries may need the room, also while this one gets no rows.
        spilled.spillIfCramped(false);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        left.forEachBatch(rows -> twin.accept(0, rows));
        spilled.runs.forEachBatch(rows -> twin.accept(1, rows));
        right.queue.forEachBatch(rows -> twin.accept(1, rows));
        return true;
    }

    /** Right rows on disk are searched once for each second of the clock, since more left rows then share each read. */
    private boolean isWithinSecond(Command command) {
        return command instanceof Command.Heartbeat beat && beat.clockNanos() / SECOND == clockNanos / SECOND;
    }

    private void release(boolean everything) {
        right.link();
        LongPredicate ready = row -> everything || complete.isClosed(row) || matcher.isHopeless(row);
        if (spilled.runs.isEmpty()) {
            arrivals.remove(left.removeWhile(ready, row -> matcher.match(row, right), matcher::flush));
            return;
        }
        try (SpilledMatcher fromDisk = new SpilledMatcher(code, matcher, right, spilled, context.allocator())) {
            arrivals.remove(left.removeWhile(ready, fromDisk::add, () -> {}));
            fromDisk.finish();
        }
    }

    private void keepLeft(TupleBatch rows) {
        left.add(rows);
        arrivals.add(rows.size(), clockNanos);
    }

    private void keepRight(TupleBatch rows) {
        spilled.spillIfCramped(true);
        right.add(rows);
    }

    private Input input(Schema schema, Timing timing, Consumer<TupleBatch> keep) {
        return new Input(new Windows(timing.late, schema, context), new TupleBatch(new Layout(schema)), keep);
    }
}
