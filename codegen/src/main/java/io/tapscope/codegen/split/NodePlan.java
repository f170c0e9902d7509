package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.registry.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node of a split query.
 *
 * @param input null for a low-level node, which runs on the capture threads
 */
public record NodePlan(
        String name, @Nullable Upstream input, Operation operation, List<Expr.Input> columns, int keyColumns) {
    /** The node that another reads, which may be the last of another query. */
    public record Upstream(String name, Schema schema) {}

    public static Schema schemaOf(List<Expr.Input> columns, int keyColumns) {
        return new Schema(columns.stream().map(Expr.Input::column).toList(), keyColumns);
    }

    public Schema schema() {
        return schemaOf(columns, keyColumns);
    }

    /** The ordered columns by which this node lets go of the rows that it holds. */
    public List<Expr.Input> windows() {
        if (operation instanceof Operation.Sort sort) {
            return sort.releaseColumns().stream().map(columns::get).toList();
        }
        return columns.subList(0, keyColumns).stream()
                .filter(key -> key.ofClock() != null)
                .toList();
    }
}
