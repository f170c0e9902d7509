package io.tapscope.offload.place;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.split.NodePlan;
import io.tapscope.offload.generate.Image;
import io.tapscope.offload.generate.MapLayout;
import io.tapscope.offload.generate.NoRoomException;
import io.tapscope.offload.generate.Table;
import io.tapscope.offload.generate.Target;
import io.tapscope.offload.split.Grouping;
import io.tapscope.offload.split.Piece;
import io.tapscope.registry.tuple.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Gives a target as much as it has room for. What does not fit goes back to the host, the largest piece first. */
public final class Planner {
    /** A program tests each piece in turn, and the host shares more of that work. */
    private static final int MOST_PIECES = MapLayout.MOST_TABLES - 1;

    private static final int FEWEST_ROWS = 16;

    private final Target target;
    private final boolean wholeFrames;
    private final int revision;

    public Planner(Target target, boolean wholeFrames, int revision) {
        this.target = target;
        this.wholeFrames = wholeFrames;
        this.revision = revision;
    }

    public static List<Piece> piecesOf(List<NodePlan> nodes) {
        return nodes.stream().flatMap(node -> Stream.ofNullable(Piece.of(node))).toList();
    }

    public Placement place(List<Piece> wanted) {
        List<Piece> pieces = new ArrayList<>(wanted);
        if (pieces.size() > MOST_PIECES) {
            pieces.replaceAll(piece -> piece.none("over " + MOST_PIECES + " nodes read packets"));
        }
        while (true) {
            pieces.stream()
                    .filter(Piece::takesEveryPacket)
                    .findFirst()
                    .ifPresent(greedy -> pieces.replaceAll(piece -> piece.none(greedy.node() + " needs every packet")));
            try {
                return new Placement(target.name(), List.copyOf(pieces), fit(pieces));
            } catch (NoRoomException full) {
                String reason = String.valueOf(full.getMessage());
                if (pieces.stream().allMatch(Piece::takesEveryPacket)) {
                    return Placement.onHost(target.name(), wanted, reason);
                }
                Piece largest = Collections.max(pieces, Comparator.comparingInt(Piece::cost));
                pieces.set(pieces.indexOf(largest), largest.smaller(reason));
            }
        }
    }

    /** The size of a table changes no instruction but for its constants. */
    private Image fit(List<Piece> pieces) {
        List<Piece> grouped = Stream.concat(
                        Stream.of(Piece.TRAFFIC), pieces.stream().filter(piece -> piece.grouping() != null))
                .sorted(Comparator.comparingInt(
                        piece -> requireNonNull(piece.grouping()).mostGroups()))
                .toList();
        int code = target.holdsCode()
                ? Image.of(target, pieces, share(grouped, target.memoryBytes()), wholeFrames, revision)
                        .program()
                        .size()
                : 0;
        return Image.of(
                target, pieces, share(grouped, target.memoryBytes() - code * Long.BYTES), wholeFrames, revision);
    }

    /** Equal shares. The pieces that need least come first, and leave what they do not use to the others. */
    private List<Table> share(List<Piece> pieces, int memoryBytes) {
        List<Table> tables = new ArrayList<>();
        int offset = MapLayout.firstTable(target.processors());
        for (Piece piece : pieces) {
            Grouping grouping = requireNonNull(piece.grouping());
            int rowBytes = new Layout(grouping.schema()).rowBytes();
            int partBytes = (memoryBytes - offset) / (pieces.size() - tables.size()) / 2 / target.processors();
            int fitting = 0;
            for (int high = Math.min(Math.min(grouping.mostGroups(), Table.MOST_ROWS), partBytes / rowBytes);
                    fitting < high; ) {
                int middle = (fitting + high + 1) >>> 1;
                if (new Table(piece, 0, 0, middle, rowBytes).partBytes() <= partBytes) {
                    fitting = middle;
                } else {
                    high = middle - 1;
                }
            }
            if (fitting < Math.min(FEWEST_ROWS, grouping.mostGroups())) {
                throw new NoRoomException("its table");
            }
            tables.add(new Table(piece, tables.size(), offset, fitting, rowBytes));
            offset = tables.getLast().part(target.processors(), 0);
        }
        return tables;
    }
}
