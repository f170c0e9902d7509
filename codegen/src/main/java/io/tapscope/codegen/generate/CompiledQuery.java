package io.tapscope.codegen.generate;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.registry.kernel.ConditionCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** A query's generated classes, for any values of its parameters. */
public final class CompiledQuery {
    private final QuerySource source;
    private final ClassCache cache;

    public CompiledQuery(QuerySource source, ClassCache cache) {
        this.source = source;
        this.cache = cache;
        load(source.classes);
    }

    /** Throws a {@link QueryException} if a parameter has no value here, or one that it cannot run with. */
    public void check(Parameters parameters) {
        source.classes.check(parameters);
    }

    public QueryPlan plan() {
        return source.plan();
    }

    /** For a node that reads packets; each instance keeps its table within {@code tableBytes}. */
    public Node.Factory<Batch> lowLevel(NodePlan node, long tableBytes) {
        return requireNonNull(source.lowLevel.get(node.name())).apply(tableBytes);
    }

    public Node.Factory<TupleBatch> highLevel(NodePlan node) {
        return requireNonNull(source.highLevel.get(node.name()));
    }

    /** Compiles a partial aggregation once more, for rows that a part of it has made elsewhere. */
    public LongFunction<Node.Factory<Batch>> partialAggregate(NodePlan node, Operation.Select rest, Schema input) {
        var whole = (Operation.PartialAggregate) node.operation();
        GeneratedClasses classes = new GeneratedClasses(false);
        var factory = new LowLevelFactories(classes)
                .of(new Operation.PartialAggregate(rest, whole.groups(), whole.maxSlots()), input, node.schema());
        load(classes);
        return factory;
    }

    /** Compiles a condition on packets. */
    public ConditionCode condition(Expr condition) {
        GeneratedClasses classes = new GeneratedClasses(false);
        Supplier<ConditionCode> code = classes.condition(condition, null);
        load(classes);
        return code.get();
    }

    /** Those of a partial aggregation. */
    public WindowCode windowsOf(NodePlan node) {
        return source.classes
                .windows(
                        ((Operation.PartialAggregate) node.operation()).groups().windows())
                .get();
    }

    void load(GeneratedClasses classes) {
        classes.load(cache, plan().query().span());
    }
}
