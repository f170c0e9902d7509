package io.tapscope.codegen.generate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.codegen.function.Addresses;
import io.tapscope.codegen.function.Arithmetic;
import io.tapscope.codegen.function.Bits;
import io.tapscope.codegen.function.Like;
import io.tapscope.codegen.function.Regex;
import io.tapscope.codegen.function.Strings;
import io.tapscope.codegen.function.ValueSet;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.codegen.split.QueryPlan;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selector;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.state.Hashing;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Java source of one query: a class for each filter and projection, each kind of group, and each set of windows.
 */
public final class QuerySource {
    private static final List<Class<?>> IMPORTS = List.of(
            PacketBatch.class,
            Addresses.class,
            Arithmetic.class,
            Bits.class,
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

    private final QueryPlan plan;
    private final Code classes = new Code(0, "v");
    private final Map<String, NodeClasses> nodes = new HashMap<>();
    private int classCount;

    record SelectorClass(String name, Schema output, int projections, ConstantPool pool) {}

    /** Whichever classes one node needs. */
    record NodeClasses(
            @Nullable SelectorClass selector,
            @Nullable String grouper,
            @Nullable SelectorClass bounds) {}

    public QuerySource(QueryPlan plan) {
        this.plan = plan;
        NodeClasses previous = new NodeClasses(null, null, null);
        for (NodePlan node : plan.nodes()) {
            previous = write(node, previous);
            nodes.put(node.name(), previous);
        }
    }

    /** What is compiled. It holds no text of the query: names are made up, and strings are passed in. */
    String compiled() {
        StringBuilder source = new StringBuilder();
        String body = classes.toString();
        IMPORTS.forEach(type -> source.append("import ").append(type.getName()).append(";\n"));
        for (Class<?> prepared :
                body.contains("e.prepared") ? List.of(Like.class, Regex.class, ValueSet.class) : List.<Class<?>>of()) {
            source.append("import ").append(prepared.getName()).append(";\n");
        }
        return source.append(body).toString();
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

    NodeClasses classesOf(NodePlan node) {
        return requireNonNull(nodes.get(node.name()));
    }

    private NodeClasses write(NodePlan node, NodeClasses previous) {
        NodePlan.Upstream input = node.input();
        Schema inputSchema = input == null ? null : input.schema();
        return switch (node.operation()) {
            case Operation.Select select -> new NodeClasses(selector(select, inputSchema, node.schema()), null, null);
            case Operation.PartialAggregate partial ->
                new NodeClasses(
                        selector(partial.select(), null, node.schema()), grouper(node, partial.states()), bounds(node));
            // The two halves of a split aggregation share their code, so it is compiled and optimised once.
            case Operation.Aggregate aggregate ->
                previous.grouper() != null
                        ? previous
                        : new NodeClasses(null, grouper(node, aggregate.states()), bounds(node));
            case Operation.Sort _ -> new NodeClasses(null, null, bounds(node));
            case Operation.Feed _, Operation.Limit _ -> new NodeClasses(null, null, null);
        };
    }

    private SelectorClass selector(Operation.Select select, @Nullable Schema input, Schema output) {
        SelectorClass made = new SelectorClass(
                newClass("Selector"), output, select.projections().size(), new ConstantPool());
        new SelectorSource(classes, input, output, made.pool()).write(made.name(), select);
        return made;
    }

    private String grouper(NodePlan node, List<Operation.StateColumns> states) {
        String name = newClass("Grouper");
        new GrouperSource(classes, node.schema()).write(name, states);
        return name;
    }

    private SelectorClass bounds(NodePlan node) {
        List<Expr> bounds = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        for (Expr.Input window : node.windows()) {
            bounds.add(requireNonNull(window.ofClock()));
            columns.add(new Column(window.name(), window.type(), true, Long.SIZE, Ordering.NONE));
        }
        return selector(new Operation.Select(List.of(), List.of(bounds)), WindowCode.CLOCK, new Schema(columns, 0));
    }

    private String newClass(String kind) {
        classes.line("");
        return kind + ++classCount;
    }
}
