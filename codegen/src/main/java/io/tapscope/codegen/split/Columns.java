package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Orderings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The values that a node's input rows must carry, each once. They are in terms of the plan below it. */
final class Columns {
    final List<Expr> values = new ArrayList<>();
    final List<Expr.Input> columns = new ArrayList<>();
    private final boolean nullable;

    /** If they are {@code nullable}, a row of zeros is all NULLs. */
    Columns(boolean nullable) {
        this.nullable = nullable;
    }

    Expr.Input add(Expr value) {
        return values.contains(value) ? columns.get(values.indexOf(value)) : append(value, ExprText.of(value));
    }

    /** Adds it even if it is there already. */
    Expr.Input append(Expr value, String name) {
        Expr.Input column = Orderings.column(values.size(), name, value);
        values.add(value);
        columns.add(nullable ? column.orNull() : column);
        return columns.getLast();
    }

    /** Adds the used ones among a plan's outputs, and returns where each is; the others become NULL. */
    List<Expr> carry(List<Expr.Input> outputs, BitSet used) {
        List<Expr> carried = outputs.stream()
                .map(column -> used.get(column.index()) ? add(column) : Exprs.nullOf(column))
                .toList();
        if (values.isEmpty()) {
            append(Expr.Constant.TRUE, "present");
        }
        return carried;
    }

    Graph.Stage inOrder(Graph graph, Flow flow, int keyColumns) {
        return graph.inOrder(flow, values, columns, keyColumns);
    }

    /** The same values, for rows that have {@code offset} columns before these. */
    static List<Expr> shifted(List<Expr> values, int offset) {
        return values.stream()
                .map(value -> Exprs.replaceLeaves(
                        value, leaf -> leaf instanceof Expr.Input input ? input.at(input.index() + offset) : leaf))
                .toList();
    }
}
