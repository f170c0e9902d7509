package io.tapscope.codegen.generate;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.highlevel.AggregateNode;
import io.tapscope.highlevel.LimitNode;
import io.tapscope.highlevel.SelectNode;
import io.tapscope.highlevel.SortNode;
import io.tapscope.lowlevel.PacketSelectNode;
import io.tapscope.lowlevel.PartialAggregateNode;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selector;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.commons.compiler.InternalCompilerException;
import org.codehaus.janino.SimpleCompiler;
import org.jspecify.annotations.Nullable;

/** A query's generated classes, for any values of its parameters. They have their own loader, and go when this does. */
public final class CompiledQuery {
    private static final int CLASS_FILE_TARGET = 8;

    private final QuerySource source;
    private final ClassLoader loader;
    private final Map<String, SelectorCode> selectors = new HashMap<>();

    private final List<ConstantPool> pools = new ArrayList<>();

    public CompiledQuery(QuerySource source) {
        this.source = source;
        loader = compile(source);
        for (NodePlan node : plan().nodes()) {
            load(source.classesOf(node).selector());
            load(source.classesOf(node).bounds());
        }
    }

    /** Throws a {@link QueryException} if a parameter has no value here, or one that it cannot run with. */
    public void check(Parameters parameters) {
        plan().nodes().forEach(node -> checkScales(node, parameters));
        pools.forEach(pool -> pool.check(parameters));
    }

    public QueryPlan plan() {
        return source.plan();
    }

    /** For a node that reads packets; each instance keeps its table within {@code tableBytes}. */
    public Node.Factory<PacketBatch> lowLevel(NodePlan node, long tableBytes) {
        if (node.operation() instanceof Operation.PartialAggregate partial) {
            return context -> new PartialAggregateNode(
                    selector(node), grouper(node), windows(node), partial.maxSlots(), tableBytes, context);
        }
        return context -> new PacketSelectNode(selector(node), context);
    }

    public Node<TupleBatch> highLevel(NodePlan node, NodeContext context) {
        Schema schema = node.schema();
        return switch (node.operation()) {
            case Operation.Select _ -> new SelectNode(selector(node), context);
            case Operation.Aggregate aggregate ->
                new AggregateNode(schema, grouper(node), windows(node), aggregate.readerNeeds(), context);
            case Operation.Sort sort ->
                new SortNode(schema, sort.keys(), sort.windowKeys(), sort.wantedPerWindow(), windows(node), context);
            case Operation.Limit limit -> new LimitNode(schema, limit.windows(), limit.offset(), limit.end(), context);
            case Operation.Feed _, Operation.PartialAggregate _ ->
                throw new IllegalArgumentException(node.name() + " is a low-level node");
        };
    }

    private static ClassLoader compile(QuerySource source) {
        SimpleCompiler compiler = new SimpleCompiler();
        compiler.setParentClassLoader(CompiledQuery.class.getClassLoader());
        compiler.setTargetVersion(CLASS_FILE_TARGET);
        try {
            compiler.cook(source.compiled());
        } catch (CompileException | InternalCompilerException failure) {
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                if (String.valueOf(cause.getMessage())
                        .matches("(?s).*(grows beyond 64 KB|has grown past JVM limit).*")) {
                    throw new QueryException(
                            source.plan().query().span(), "an expression here is too large to compile; simplify it");
                }
            }
            throw new IllegalStateException(
                    "the code generated for " + source.plan().name() + " is wrong", failure);
        }
        return compiler.getClassLoader();
    }

    /** A negative factor would turn the order of a window around. */
    private static void checkScales(NodePlan node, Parameters parameters) {
        for (Expr.Input window : node.windows()) {
            for (Expr.Parameter scale : Orderings.scales(requireNonNull(window.ofClock()))) {
                if (scale.type() != Type.ULLONG
                        && ParameterValues.valueOf(scale, parameters) instanceof Number value
                        && value.doubleValue() < 0) {
                    throw new QueryException("parameter $" + scale.name() + " scales the window " + window.name()
                            + ", so it cannot be negative");
                }
            }
        }
    }

    private void load(QuerySource.@Nullable SelectorClass made) {
        if (made != null && !selectors.containsKey(made.name())) {
            pools.add(made.pool());
            Selector selector = instantiate(made.name(), Selector.class);
            selectors.put(
                    made.name(),
                    new SelectorCode(
                            selector,
                            made.output(),
                            made.projections(),
                            made.pool().parameters(),
                            made.pool()::bind));
        }
    }

    private SelectorCode selector(NodePlan node) {
        return bound(source.classesOf(node).selector());
    }

    private WindowCode windows(NodePlan node) {
        return new WindowCode(
                node.windows().stream().map(Expr.Input::index).toList(),
                bound(source.classesOf(node).bounds()));
    }

    private Grouper grouper(NodePlan node) {
        return instantiate(requireNonNull(source.classesOf(node).grouper()), Grouper.class);
    }

    private SelectorCode bound(QuerySource.@Nullable SelectorClass made) {
        return requireNonNull(selectors.get(requireNonNull(made).name()));
    }

    private <T> T instantiate(String className, Class<T> type) {
        try {
            return loader.loadClass(className).asSubclass(type).getConstructor().newInstance();
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot load the generated " + className, failure);
        }
    }
}
