package io.tapscope.codegen.generate;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.highlevel.AggregateNode;
import io.tapscope.highlevel.CoarseSortNode;
import io.tapscope.highlevel.ExportNode;
import io.tapscope.highlevel.LimitNode;
import io.tapscope.highlevel.ReclockNode;
import io.tapscope.highlevel.SelectNode;
import io.tapscope.highlevel.SortNode;
import io.tapscope.highlevel.UnionNode;
import io.tapscope.highlevel.join.JoinCode;
import io.tapscope.highlevel.join.JoinNode;
import io.tapscope.highlevel.join.TableJoinNode;
import io.tapscope.highlevel.sampling.SamplingNode;
import io.tapscope.highlevel.sequence.LagNode;
import io.tapscope.highlevel.sequence.RunningNode;
import io.tapscope.highlevel.sequence.SessionNode;
import io.tapscope.highlevel.window.RepeatNode;
import io.tapscope.highlevel.window.SlideNode;
import io.tapscope.protocols.ip.DefragmentNode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.protocol.DecoderNode;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** For each kind of high-level node, asks for the classes that it needs, and says how to make it from them. */
final class NodeFactories {
    private final GeneratedClasses classes;
    private final int mostEarlyWindows;
    private int decoders;

    NodeFactories(GeneratedClasses classes, int mostEarlyWindows) {
        this.classes = classes;
        this.mostEarlyWindows = mostEarlyWindows;
    }

    Node.Factory<TupleBatch> highLevel(NodePlan node) {
        Schema input = node.inputs().getFirst().schema();
        Schema schema = node.schema();
        return switch (node.operation()) {
            case Operation.Select select -> {
                var code = classes.selector(select, input, schema);
                yield context -> new SelectNode(code.get(), context);
            }
            case Operation.Aggregate aggregate -> {
                var grouper = classes.grouper(aggregate.groups());
                var windows = classes.windows(aggregate.groups().windows());
                yield context -> new AggregateNode(
                        schema,
                        grouper.apply(context),
                        windows.get(),
                        aggregate.readerNeeds(),
                        aggregate.hasTotal(),
                        context);
            }
            case Operation.Sort sort -> {
                var windows = classes.windows(sort.release());
                yield context -> new SortNode(
                        schema, sort.keys(), sort.windowKeys(), sort.wantedPerWindow(), windows.get(), context);
            }
            case Operation.Limit limit ->
                context -> new LimitNode(schema, limit.windows(), limit.offset(), limit.end(), context);
            case Operation.CoarseSort sort -> {
                Expr bound = sort.column().ofClock();
                Expr reached = bound == null ? null : Expr.Call.of("+", bound, Expr.Constant.of(1));
                var windows = classes.windows(List.of(sort.column().ordered(Ordering.INCREASING, reached)));
                yield context -> new CoarseSortNode(schema, windows.get(), context);
            }
            case Operation.Union _ -> UnionNode::new;
            case Operation.Reclock reclock -> {
                var code = classes.selector(Operation.Select.of(List.of(reclock.clock())), input);
                var windows = classes.windows(List.of(reclock.column()));
                yield context -> new ReclockNode(schema, code.get(), windows.get(), context);
            }
            case Operation.Slide slide -> {
                var clock = classes.windows(List.of(slide.time()));
                var grouper = slide.groups() == null ? null : classes.grouper(slide.groups());
                yield context -> new SlideNode(
                        schema,
                        slide.hop(),
                        mostEarlyWindows,
                        clock.get(),
                        grouper == null ? null : grouper.apply(context),
                        context);
            }
            case Operation.Repeat repeat -> context -> new RepeatNode(schema, repeat.kind(), context);
            case Operation.Updates updates -> new StageFactories(classes).node(updates, mostEarlyWindows);
            case Operation.Lag lag -> lag(lag, input);
            case Operation.Join join -> join(join);
            case Operation.Session session -> session(session, schema);
            case Operation.Running running -> running(running, node);
            case Operation.Sample sample -> sample(sample, input, schema);
            case Operation.Apply apply -> context -> apply.operator().start(input, schema, apply.arguments(), context);
            case Operation.Defragment whole -> defragment(whole, input, schema);
            case Operation.Decode decode -> decode(decode);
            case Operation.Export export -> export(export, node);
            case Operation.Feed _, Operation.TableRows _, Operation.PartialAggregate _, Operation.DecodeDatagrams _ ->
                throw new IllegalArgumentException(node.name() + " is a low-level node");
        };
    }

    private Node.Factory<TupleBatch> export(Operation.Export export, NodePlan node) {
        var windows = export.windows() == null ? null : classes.windows(export.windows());
        List<Schema> ports =
                node.inputs().stream().map(NodePlan.Upstream::schema).toList();
        return context ->
                new ExportNode(export.plan(), export.run(), ports, windows == null ? null : windows.get(), context);
    }

    private Node.Factory<TupleBatch> defragment(Operation.Defragment whole, Schema input, Schema output) {
        var code = classes.selector(whole.select(), null, output);
        return context -> new DefragmentNode(input, whole.depth(), code.get(), context);
    }

    private Node.Factory<TupleBatch> decode(Operation.Decode decode) {
        var settings = decode.settings().isEmpty()
                ? null
                : classes.selector(Operation.Select.of(decode.settings()), WindowCode.CLOCK);
        decoders++;
        return context -> new DecoderNode(decode.use(), settings == null ? null : settings.get(), decoders, context);
    }

    private Node.Factory<TupleBatch> join(Operation.Join join) {
        JoinCode.Side left = join.left().columns();
        JoinCode.Side right = join.right().columns();
        Operation.Groups states = join.states();
        var pair = classes.selector(
                join.pair(),
                left.schema().followedBy(right.schema()),
                states == null ? new Schema(List.of(), 0) : states.schema());
        var grouper = states == null ? null : classes.grouper(states);
        Function<NodeContext, JoinCode> code = context ->
                new JoinCode(join.kind(), left, right, pair.get(), grouper == null ? null : grouper.apply(context));
        Operation.TableSide table = join.table();
        if (table != null) {
            var rows = classes.selector(table.select(), table.table().schema(), right.schema());
            return context ->
                    new TableJoinNode(code.apply(context), table.table().rows(), rows.get(), context);
        }
        var leftTiming = timing(join.left());
        var rightTiming = timing(join.right());
        return context -> new JoinNode(code.apply(context), leftTiming.get(), rightTiming.get(), context);
    }

    private Supplier<JoinNode.Timing> timing(Operation.Side side) {
        var late = classes.windows(side.late());
        var passed = classes.windows(side.passed());
        return () -> new JoinNode.Timing(late.get(), passed.get());
    }

    private Node.Factory<TupleBatch> session(Operation.Session session, Schema schema) {
        var grouper = classes.grouper(session.groups());
        var late = classes.windows(session.late());
        var quiet = classes.windows(session.groups().windows());
        var timeouts = classes.selector(session.timeouts(), schema);
        return context -> new SessionNode(
                schema,
                grouper.apply(context),
                new SessionNode.Timing(
                        session.first().index(), session.last().index(), late.get(), quiet.get(), timeouts.get()),
                context);
    }

    private Node.Factory<TupleBatch> running(Operation.Running running, NodePlan node) {
        var grouper = classes.grouper(running.groups());
        var windows = classes.windows(running.groups().windows());
        var closing = running.closing() == null ? null : classes.selector(running.closing(), node.schema());
        List<Integer> resets = running.groups().states().stream()
                .filter(state -> !state.state().running())
                .flatMap(state -> IntStream.range(state.first(), state.first() + state.count())
                        .boxed())
                .toList();
        return context -> new RunningNode(
                node.schema(),
                node.inputs().getLast().schema(),
                grouper.apply(context),
                windows.get(),
                new RunningNode.Rules(closing == null ? null : closing.get(), resets, running.emitsEmpty()),
                context);
    }

    private Node.Factory<TupleBatch> sample(Operation.Sample sample, Schema input, Schema output) {
        Schema groups = sample.groups().schema();
        Schema pair = groups.followedBy(groups);
        var supergrouper = classes.grouper(sample.supergroups());
        var grouper = classes.grouper(sample.groups());
        var windows = classes.windows(sample.supergroups().windows());
        var where = classes.selector(sample.where(), input.followedBy(groups), groups);
        var when = classes.selector(sample.cleaningWhen(), pair);
        var by = classes.selector(sample.cleaningBy(), pair);
        var result = classes.selector(sample.result(), pair, output);
        return context -> new SamplingNode(
                input,
                supergrouper.apply(context),
                grouper.apply(context),
                windows.get(),
                new SamplingNode.Clauses(where.get(), when.get(), by.get(), result.get()),
                context);
    }

    private Node.Factory<TupleBatch> lag(Operation.Lag lag, Schema input) {
        var code = classes.selector(lag.memory(), input, lag.keys().schema());
        var keys = classes.grouper(lag.keys());
        var windows = classes.windows(lag.keys().windows().stream()
                .filter(key -> key.ofClock() != null)
                .toList());
        return context -> new LagNode(input, code.get(), keys.apply(context), windows.get(), context);
    }
}
