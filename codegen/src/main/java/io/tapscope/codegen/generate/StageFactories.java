package io.tapscope.codegen.generate;

import io.tapscope.codegen.split.Operation;
import io.tapscope.codegen.split.StagePlan;
import io.tapscope.highlevel.window.Arrivals;
import io.tapscope.highlevel.window.GroupStage;
import io.tapscope.highlevel.window.Hop;
import io.tapscope.highlevel.window.JoinStage;
import io.tapscope.highlevel.window.LastRows;
import io.tapscope.highlevel.window.RecentRows;
import io.tapscope.highlevel.window.SelectStage;
import io.tapscope.highlevel.window.Stage;
import io.tapscope.highlevel.window.UpdateNode;
import io.tapscope.highlevel.window.WindowStage;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Asks for the classes that the stages of a relation over windows need, and says how to make its node from them. */
final class StageFactories {
    private final GeneratedClasses classes;

    /** Makes a stage, and adds the node's inputs that are below it, by their numbers. */
    private interface Factory {
        Stage make(NodeContext context, Map<Integer, Arrivals> inputs);
    }

    StageFactories(GeneratedClasses classes) {
        this.classes = classes;
    }

    Node.Factory<TupleBatch> node(Operation.Updates updates, int mostEarlySteps) {
        Factory factory = stage(updates.relation());
        return context -> {
            Map<Integer, Arrivals> inputs = new TreeMap<>();
            Stage relation = factory.make(context, inputs);
            return new UpdateNode(
                    List.copyOf(inputs.values()),
                    relation,
                    updates.relation().schema(),
                    updates.kind(),
                    mostEarlySteps,
                    context);
        };
    }

    private Factory stage(StagePlan plan) {
        return switch (plan) {
            case StagePlan.Window window -> window(window);
            case StagePlan.Join join -> join(join);
            case StagePlan.Select select -> {
                List<Factory> members =
                        select.inputs().stream().map(this::stage).toList();
                Schema input = select.inputs().getFirst().schema();
                var code = classes.selector(select.select(), input, select.schema());
                yield (context, inputs) -> new SelectStage(
                        members.stream()
                                .map(member -> member.make(context, inputs))
                                .toList(),
                        input,
                        code.get(),
                        context);
            }
            case StagePlan.Group group -> {
                Factory input = stage(group.input());
                var grouper = classes.grouper(group.groups());
                yield (context, inputs) -> new GroupStage(
                        input.make(context, inputs),
                        group.schema(),
                        grouper.apply(context),
                        group.leaving(),
                        group.hasTotal(),
                        context.allocator());
            }
        };
    }

    private Factory window(StagePlan.Window window) {
        Schema schema = window.schema();
        Hop hop = window.hop();
        var keys = keysOf(LastRows.partitionOf(schema));
        var clock = classes.windows(List.of(window.nanos()));
        return (context, inputs) -> {
            WindowStage stage = hop == null
                    ? new LastRows(schema, keys.apply(context), window.extent(), context.allocator())
                    : new RecentRows(schema, window.nanos().index(), hop, context.allocator());
            inputs.put(window.input(), new Arrivals(schema, window.timing(), clock.get(), stage, context));
            return stage;
        };
    }

    private Factory join(StagePlan.Join join) {
        var left = side(join.left());
        var right = side(join.right());
        var byHash = keysOf(JoinStage.HASH);
        var condition = classes.selector(join.condition(), join.schema());
        return (context, inputs) -> new JoinStage(
                join.kind(),
                List.of(left.apply(context, inputs), right.apply(context, inputs)),
                byHash.apply(context),
                condition.get(),
                context);
    }

    private BiFunction<NodeContext, Map<Integer, Arrivals>, JoinStage.Input> side(StagePlan plan) {
        Factory stage = stage(plan);
        var byValue = keysOf(plan.schema());
        return (context, inputs) ->
                new JoinStage.Input(stage.make(context, inputs), plan.schema(), byValue.apply(context));
    }

    private Function<NodeContext, Grouper> keysOf(Schema schema) {
        return classes.grouper(new Operation.Groups(schema, List.of(), List.of()));
    }
}
