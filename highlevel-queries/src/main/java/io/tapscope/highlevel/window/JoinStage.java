package io.tapscope.highlevel.window;

import io.tapscope.highlevel.join.JoinKind;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.stream.Stream;

/** Joins two relations. A row that comes or goes on one side is matched against what the other holds just then. */
public final class JoinStage extends Stage {
    /** How the rows of both sides begin: with the hash of their keys. */
    public static final Schema HASH =
            new Schema(List.of(new Column("key_hash", Type.INT, false, Long.SIZE, Ordering.NONE)), 1);

    private final JoinKind kind;
    private final JoinSide left;
    private final JoinSide right;
    private final Selection condition;
    private final TupleBatch pair;
    private final Changes reader = this::report;

    /** All columns of a side are keys, which {@code byValue} hashes. */
    public record Input(Stage stage, Schema schema, Grouper byValue) {}

    /** The condition sees a left row with a right row behind it. So does the reader, with NULLs for a missing one. */
    public JoinStage(JoinKind kind, List<Input> sides, Grouper byHash, SelectorCode condition, NodeContext context) {
        super(sides.stream().map(Input::stage).toList());
        this.kind = kind;
        this.condition = new Selection(condition, context);
        left = new JoinSide(sides.getFirst(), byHash, context.allocator());
        right = new JoinSide(sides.getLast(), byHash, context.allocator());
        Layout layout = new Layout(sides.getFirst().schema.followedBy(sides.getLast().schema));
        pair = new TupleBatch(layout).wrap(context.allocator().allocate(layout.rowBytes()), 1);
        sides.getFirst().stage.reportTo(this::changeLeft);
        sides.getLast().stage.reportTo(this::changeRight);
    }

    @Override
    void replay(Changes to) {
        left.replay((row, times) -> join(row, times, to) > 0);
    }

    @Override
    boolean canReplay() {
        return true;
    }

    @Override
    void follow(Command command) {
        condition.follow(command);
    }

    @Override
    List<Store> stores() {
        return Stream.concat(left.stores().stream(), right.stores().stream()).toList();
    }

    private boolean changeLeft(long row, long times) {
        left.change(row, times, join(row, times, reader));
        return true;
    }

    private boolean changeRight(long row, long times) {
        for (int other = left.firstLike(row); other != RowPool.NONE; other = left.next(other)) {
            if (matches(left.row(other), row)) {
                if (kind.givesRightColumns()) {
                    report(pair.row(0), Math.multiplyExact(times, left.copies(other)));
                }
                long matches = left.addMatches(other, times);
                if (standsAlone(matches) != standsAlone(matches - times)) {
                    report(alone(left.row(other)), standsAlone(matches) ? left.copies(other) : -left.copies(other));
                }
            }
        }
        right.change(row, times, 0);
        return true;
    }

    /** Gives what some copies of a left row add to the join, and returns how many right rows match one of them. */
    private long join(long row, long times, Changes to) {
        long matches = 0;
        for (int other = right.firstLike(row); other != RowPool.NONE; other = right.next(other)) {
            if (matches(row, right.row(other))) {
                matches += right.copies(other);
                if (kind.givesRightColumns()) {
                    to.accept(pair.row(0), Math.multiplyExact(times, right.copies(other)));
                }
            }
        }
        if (standsAlone(matches)) {
            to.accept(alone(row), times);
        }
        return matches;
    }

    /** Whether a left row with so many matches is in the join without a right row. */
    private boolean standsAlone(long matches) {
        return matches > 0 ? kind == JoinKind.SEMI : kind == JoinKind.LEFT || kind == JoinKind.ANTI;
    }

    private boolean matches(long leftRow, long rightRow) {
        Memory.copyRow(leftRow, pair.row(0), left.rowBytes);
        Memory.copyRow(rightRow, pair.row(0) + left.rowBytes, right.rowBytes);
        return condition.run(pair, 0, 1);
    }

    private long alone(long leftRow) {
        Memory.copyRow(leftRow, pair.row(0), left.rowBytes);
        Memory.zeroRow(pair.row(0) + left.rowBytes, right.rowBytes);
        return pair.row(0);
    }
}
