package io.tapscope.codegen.generate;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.function.LongFunction;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.commons.compiler.InternalCompilerException;
import org.codehaus.janino.SimpleCompiler;

/** A query's generated classes, for any values of its parameters. They have their own loader, and go when this does. */
public final class CompiledQuery {
    private static final int CLASS_FILE_TARGET = 8;

    private final QuerySource source;
    private final ClassLoader parent;

    /** The {@code parent} sees Tapscope's classes and those of the plug-ins. */
    public CompiledQuery(QuerySource source, ClassLoader parent) {
        this.source = source;
        this.parent = parent;
        source.classes.loadFrom(compile(source.compiled()));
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
        GeneratedClasses classes = new GeneratedClasses();
        var factory = new LowLevelFactories(classes)
                .of(new Operation.PartialAggregate(rest, whole.groups(), whole.maxSlots()), input, node.schema());
        classes.loadFrom(compile(QuerySource.withImports(classes)));
        return factory;
    }

    /** Those of a partial aggregation. */
    public WindowCode windowsOf(NodePlan node) {
        return source.classes
                .windows(
                        ((Operation.PartialAggregate) node.operation()).groups().windows())
                .get();
    }

    private ClassLoader compile(String java) {
        SimpleCompiler compiler = new SimpleCompiler();
        compiler.setParentClassLoader(parent);
        compiler.setTargetVersion(CLASS_FILE_TARGET);
        try {
            compiler.cook(java);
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
}
