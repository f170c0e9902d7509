package io.tapscope.codegen.plan;

import io.tapscope.capture.field.Fields;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * The columns that all packet streams have. The last three are not in {@code *}: the whole packet, and two that give
 * its place in the stream.
 */
public final class PacketColumns {
    public static final List<Expr> PLACE =
            List.of(new Expr.PacketField(Fields.TIMESTAMP), new Expr.PacketField(Fields.POSITION));

    public static final Column WHOLE = new Column("#packet", Type.STRING, true, Long.SIZE, Ordering.NONE);

    public static final int UNNAMED = 1 + PLACE.size();

    private static final Expr RECORD = Expr.Call.of(
            "Packet",
            PLACE.getFirst(),
            new Expr.PacketField(Fields.named("len")),
            new Expr.PacketField(Fields.LINK_TYPE),
            new Expr.PacketField(Fields.FRAME));

    /** What a low-level node reads for each. */
    public static final List<Expr> VALUES = Exprs.concat(
            Fields.columns().stream().map(Expr.PacketField::new).toList(), Exprs.concat(List.of(RECORD), PLACE));

    static final List<Expr.Input> OUTPUTS = outputsOf(VALUES);

    private PacketColumns() {}

    static List<Expr.Input> outputsOf(List<Expr> fields) {
        List<Expr.Input> outputs = new ArrayList<>();
        for (Expr value : fields) {
            Column column =
                    value instanceof Expr.PacketField packet ? packet.field().column() : WHOLE;
            outputs.add(
                    column.ordering().isOrdered()
                            ? Orderings.column(outputs.size(), column.name(), value)
                            : new Expr.Input(outputs.size(), column, null, false));
        }
        return List.copyOf(outputs);
    }
}
