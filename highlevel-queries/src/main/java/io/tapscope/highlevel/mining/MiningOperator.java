package io.tapscope.highlevel.mining;

import static java.util.stream.Collectors.joining;

import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.plugin.StreamOperator;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The signature of a mining operator: a stream of (tick, key, value), and then optional integers. */
public final class MiningOperator implements StreamOperator {
    private static final List<MiningOperator> ALL =
            List.of(SpiritMiner.operator(), BraidMiner.operator(), AwsomMiner.operator());

    private final String name;
    private final String state;
    private final List<Option> options;
    private final List<String> keyNames;
    private final List<Column> results;
    private final Function<int[], Miner> miners;

    record Option(String name, int least, int most, int otherwise) {}

    /**
     * Its rows have the tick, then keys with these names, and then the results. A miner gets a value for each option.
     */
    MiningOperator(
            String name,
            String state,
            List<Option> options,
            List<String> keyNames,
            List<Column> results,
            Function<int[], Miner> miners) {
        this.name = name;
        this.state = state;
        this.options = options;
        this.keyNames = keyNames;
        this.results = results;
        this.miners = miners;
    }

    public static StreamOperator named(String name) {
        return ALL.stream().filter(each -> each.name.equals(name)).findFirst().orElseThrow();
    }

    static Column number(String name) {
        return new Column(name, Type.FLOAT, true, Long.SIZE, Ordering.NONE);
    }

    static Column integer(String name) {
        return new Column(name, Type.INT, false, Long.SIZE, Ordering.NONE);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String state() {
        return state;
    }

    @Override
    public boolean readsTicks() {
        return true;
    }

    @Override
    public Schema output(Schema input, List<Object> arguments) {
        check(input);
        var _ = settings(arguments);
        Column tick = input.column(0);
        Column key = input.column(1);
        List<Column> columns = new ArrayList<>();
        columns.add(new Column("tick", tick.type(), false, tick.bits(), tick.ordering()));
        keyNames.forEach(each -> columns.add(new Column(each, key.type(), key.nullable(), key.bits(), Ordering.NONE)));
        columns.addAll(results);
        return new Schema(columns, 0);
    }

    @Override
    public Node<TupleBatch> start(Schema input, Schema output, List<Object> arguments, NodeContext context) {
        int[] settings = settings(arguments);
        return new MiningNode(input, output, () -> miners.apply(settings), context);
    }

    private void check(Schema input) {
        if (input.size() != 3) {
            throw new IllegalArgumentException(name + " reads three columns, a tick, a key and a value, but this has "
                    + input.size() + "; select them, as in " + name
                    + "(SELECT tb, destPort, count(*) FROM TCP GROUP BY time/60 AS tb, destPort)");
        }
        Column tick = input.column(0);
        if (tick.type() != Type.INT && tick.type() != Type.ULLONG) {
            throw new IllegalArgumentException(name + " needs an integer tick in its first column, but " + tick.name()
                    + " is of type " + tick.type() + "; put one such as time/60 first, or convert it with int()");
        }
        Column value = input.column(2);
        if (!value.type().isNumber()) {
            throw new IllegalArgumentException(name + " needs a number in its third column, but " + value.name()
                    + " is of type " + value.type() + "; the order is tick, key, value");
        }
    }

    private int[] settings(List<Object> arguments) {
        if (arguments.size() > options.size()) {
            throw new IllegalArgumentException("too many arguments; write " + name + "(stream"
                    + options.stream().map(option -> " [, " + option.name).collect(joining())
                    + "]".repeat(options.size()) + ")");
        }
        int[] settings = options.stream().mapToInt(Option::otherwise).toArray();
        for (int i = 0; i < arguments.size(); i++) {
            Option option = options.get(i);
            if (!(arguments.get(i) instanceof Long given) || given < option.least || given > option.most) {
                throw new IllegalArgumentException("the argument " + option.name + " of " + name
                        + " must be an integer from " + option.least + " to " + option.most);
            }
            settings[i] = given.intValue();
        }
        return settings;
    }
}
