package io.tapscope.codegen.plan;

import io.tapscope.capture.field.Field;
import io.tapscope.capture.field.Fields;
import io.tapscope.registry.type.Ordering;
import java.util.ArrayList;
import java.util.List;

/** The columns that all packet streams have. */
public final class PacketColumns {
    /** What a low-level node reads for each. */
    public static final List<Expr> VALUES =
            Fields.columns().stream().<Expr>map(Expr.PacketField::new).toList();

    static final List<Expr.Input> OUTPUTS = outputs();

    private PacketColumns() {}

    private static List<Expr.Input> outputs() {
        List<Expr.Input> outputs = new ArrayList<>();
        for (Field field : Fields.columns()) {
            int index = outputs.size();
            outputs.add(
                    field.column().ordering() == Ordering.NONE
                            ? new Expr.Input(index, field.column(), null, false)
                            : Orderings.column(index, field.name(), VALUES.get(index)));
        }
        return List.copyOf(outputs);
    }
}
