package io.tapscope.highlevel.synopsis;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.plugin.AggregateDefinition;
import io.tapscope.registry.plugin.StreamOperator;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.tuple.RowWriter;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Repeats each row for each of those that its {@link Listing} has, and puts their columns behind it. */
public final class ListingNode implements Node<TupleBatch> {
    private final AggregateDefinition aggregate;
    private final int stateColumn;
    private final int inputColumns;
    private final RowView input;
    private final Layout from;
    private final Layout to;
    private final StringArena strings;
    private final RowWriter output;
    private final NodeContext context;

    /** The input ends in the saved state and the aggregate's result arguments. */
    public record Operator(AggregateDefinition aggregate) implements StreamOperator {
        @Override
        public String name() {
            return aggregate.name();
        }

        @Override
        public Schema output(Schema input, List<Object> arguments) {
            List<Column> listed = ((Listing) aggregate.empty().get()).columns();
            return new Schema(
                    Stream.concat(input.columns().stream(), listed.stream()).toList(), 0);
        }

        @Override
        public String state() {
            return "";
        }

        @Override
        public Node<TupleBatch> start(Schema input, Schema output, List<Object> arguments, NodeContext context) {
            return new ListingNode(aggregate, input, output, context);
        }
    }

    private ListingNode(AggregateDefinition aggregate, Schema inputSchema, Schema schema, NodeContext context) {
        this.aggregate = aggregate;
        this.context = context;
        inputColumns = inputSchema.size();
        stateColumn = inputColumns - aggregate.resultParameters().size() - 1;
        input = new RowView(inputSchema);
        from = new Layout(inputSchema);
        to = new Layout(schema);
        strings = new StringArena(context.allocator());
        output = new RowWriter(schema, context.allocator(), batch -> {
            context.output().accept(batch);
            strings.clear();
        });
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int i = 0; i < batch.size(); i++) {
            if (!input.at(batch.row(i)).isNull(stateColumn)) {
                unfold(batch.row(i));
            }
        }
        output.flush();
    }

    @Override
    public void accept(Command command) {
        context.output().accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        return true;
    }

    private void unfold(long group) {
        Listing listing = (Listing) aggregate.empty().get();
        listing.merge(input.getBytes(stateColumn));
        List<Object> arguments = IntStream.range(stateColumn + 1, inputColumns)
                .mapToObj(column -> requireNonNull(input.get(column)))
                .toList();
        for (List<Object> values : listing.result(arguments)) {
            long row = output.next();
            Memory.zeroRow(row, to.rowBytes());
            for (int column = 0; column < stateColumn; column++) {
                to.slot(column).copy(row, from.slot(column), group);
            }
            for (int i = 0; i < values.size(); i++) {
                write(values.get(i), to.slot(inputColumns + i), row);
            }
        }
    }

    private void write(Object value, Slot slot, long row) {
        switch (value) {
            case Item item
            when slot.type() == Type.STRING -> {
                slot.set(row, strings.copyOf(item.text()));
                slot.lane(1).overwrite(row, item.text().length);
            }
            case Item item
            when slot.type() == Type.IP -> {
                slot.lane(0).overwrite(row, item.first());
                slot.lane(1).overwrite(row, item.second());
                slot.lane(2).overwrite(row, item.third());
            }
            case Item item -> slot.set(row, item.first());
            case Double real -> slot.set(row, Double.doubleToRawLongBits(real));
            default -> slot.set(row, (Long) value);
        }
    }
}
