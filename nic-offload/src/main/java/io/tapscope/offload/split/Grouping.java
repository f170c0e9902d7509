package io.tapscope.offload.split;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.split.Operation;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.SortedMap;

/**
 * A partial aggregation in a program.
 *
 * @param schema that of its rows: keys, then states that have a word each, of which the last counts the packets
 * @param values what a packet gives for each column
 * @param merges for each state, by its first column
 * @param rest turns its rows into those of the low-level node, with whatever the program cannot compute
 * @param mostGroups more would not be of use
 */
public record Grouping(
        Schema schema, List<Expr> values, SortedMap<Integer, Merge> merges, Operation.Select rest, int mostGroups) {
    public List<Expr> keys() {
        return values.subList(0, schema.keyColumns());
    }

    public int packetsColumn() {
        return schema.size() - 1;
    }
}
