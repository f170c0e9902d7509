package io.tapscope.offload.place;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.split.Operation;
import io.tapscope.codegen.split.PlanText;
import io.tapscope.offload.generate.Image;
import io.tapscope.offload.generate.Table;
import io.tapscope.offload.split.Grouping;
import io.tapscope.offload.split.Piece;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What runs where.
 *
 * @param image null if no program runs
 */
public record Placement(
        String target, List<Piece> pieces, @Nullable Image image) {
    public static Placement onHost(String target, List<Piece> pieces, String reason) {
        return new Placement(
                target, pieces.stream().map(piece -> piece.none(reason)).toList(), null);
    }

    /** Without its program, if no ordinary packet could stay away from the host. */
    public Placement ifUseful() {
        return pieces.stream().anyMatch(Piece::takesEveryPacket) ? new Placement("nothing", pieces, null) : this;
    }

    /** For {@code explain}. */
    public String describe() {
        StringBuilder text = new StringBuilder("offload to " + target);
        text.append(image == null ? "\n" : ", in " + image.program().size() + " instructions\n");
        for (Piece piece : pieces) {
            Grouping grouping = piece.grouping();
            text.append("  " + piece.node() + ": ")
                    .append(
                            grouping != null
                                    ? "aggregated in the program"
                                    : (piece.takesEveryPacket()
                                            ? "on the capture thread"
                                            : "filtered in the program, and then on the capture thread"))
                    .append('\n');
            PlanText.conditions("where", piece.conditions(), text);
            if (grouping == null) {
                PlanText.line("because", piece.reason(), text);
            } else {
                describe(piece, grouping, text);
            }
        }
        return text.toString();
    }

    private void describe(Piece piece, Grouping grouping, StringBuilder text) {
        Table table = requireNonNull(image).tables().stream()
                .filter(own -> own.piece().node().equals(piece.node()))
                .findFirst()
                .orElseThrow();
        PlanText.line("group by", grouping.keys().stream().map(ExprText::of).collect(joining(", ")), text);
        PlanText.line(
                "table", table.rows() + " groups of " + table.rowBytes() + " bytes, twice for each processor", text);
        Operation.Select rest = grouping.rest();
        PlanText.line(
                "host",
                Stream.concat(
                                rest.conditions().stream().skip(1),
                                rest.projections().stream().flatMap(List::stream))
                        .filter(expr -> !expr.operands().isEmpty())
                        .map(expr -> ExprText.of(expr) + ", once for each group")
                        .distinct()
                        .collect(joining("; ")),
                text);
    }
}
