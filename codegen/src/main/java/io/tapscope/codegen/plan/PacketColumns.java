package io.tapscope.codegen.plan;

import io.tapscope.capture.field.Fields;
import io.tapscope.registry.type.Column;
import java.util.ArrayList;
import java.util.List;

/**
 * The columns that all packet streams have. The last two give a packet's place in the stream, and have no name in
 * queries.
 */
public final class PacketColumns {
    public static final List<Expr> PLACE =
            List.of(new Expr.PacketField(Fields.TIMESTAMP), new Expr.PacketField(Fields.POSITION));

    /** What a low-level node reads for each. */
    public static final List<Expr> VALUES =
            Exprs.concat(Fields.columns().stream().map(Expr.PacketField::new).toList(), PLACE);

    static final List<Expr.Input> OUTPUTS = outputsOf(VALUES);

    private PacketColumns() {}

    static List<Expr.Input> outputsOf(List<Expr> fields) {
        List<Expr.Input> outputs = new ArrayList<>();
        for (Expr value : fields) {
            Column column = ((Expr.PacketField) value).field().column();
            outputs.add(
                    column.ordering().isOrdered()
                            ? Orderings.column(outputs.size(), column.name(), value)
                            : new Expr.Input(outputs.size(), column, null, false));
        }
        return List.copyOf(outputs);
    }
}
