package io.tapscope.codegen.generate;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.codegen.function.Addresses;
import io.tapscope.codegen.function.Arithmetic;
import io.tapscope.codegen.function.Bits;
import io.tapscope.codegen.function.Bytes;
import io.tapscope.codegen.function.Strings;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selector;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.state.Hashing;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/**
 * The Java source of one query: a class for each filter and projection, each kind of group, and each set of windows.
 */
public final class QuerySource {
    private static final List<Class<?>> IMPORTS = List.of(
            PacketBatch.class,
            Addresses.class,
            Arithmetic.class,
            Bits.class,
            Bytes.class,
            Strings.class,
            Evaluation.class,
            Grouper.class,
            Selector.class,
            Memory.class,
            StringArena.class,
            Hashing.class,
            Batch.class,
            TupleBatch.class,
            Type.class);

    final GeneratedClasses classes = new GeneratedClasses();
    final Map<String, LongFunction<Node.Factory<Batch>>> lowLevel = new HashMap<>();
    final Map<String, Node.Factory<TupleBatch>> highLevel = new HashMap<>();
    private final QueryPlan plan;

    public QuerySource(QueryPlan plan) {
        this.plan = plan;
        NodeFactories factories = new NodeFactories(classes);
        for (NodePlan node : plan.nodes()) {
            if (!node.inputs().isEmpty()) {
                highLevel.put(node.name(), factories.highLevel(node));
            } else if (!(node.operation() instanceof Operation.Feed
                    || node.operation() instanceof Operation.TableRows)) {
                lowLevel.put(node.name(), new LowLevelFactories(classes).of(node.operation(), null, node.schema()));
            }
        }
    }

    /** What is compiled. It holds no text of the query: names are made up, and strings are passed in. */
    String compiled() {
        return withImports(classes);
    }

    static String withImports(GeneratedClasses classes) {
        StringBuilder source = new StringBuilder();
        IMPORTS.forEach(type -> source.append("import ").append(type.getName()).append(";\n"));
        return source.append(classes.source()).toString();
    }

    /** The source for people, under a comment with the query and its schema. */
    public String annotated() {
        String about = "Generated for " + plan.name() + " " + plan.schema() + " from:\n\n"
                + plan.query().span().text();
        // Java reads a backslash and a u as an escape even in a comment, and it could spell a line end.
        return about.lines()
                .map(line -> ("// " + line.replaceAll("\\p{Cc}", " ").replace("\\", "\\\\")).stripTrailing())
                .collect(joining("\n", "", "\n\n" + compiled()));
    }

    QueryPlan plan() {
        return plan;
    }
}
