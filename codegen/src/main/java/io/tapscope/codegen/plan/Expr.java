package io.tapscope.codegen.plan;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.Field;
import io.tapscope.codegen.function.Functions;
import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A typed expression over the columns of one input. */
public sealed interface Expr {
    Type type();

    default List<Expr> operands() {
        return List.of();
    }

    /**
     * A literal.
     *
     * @param value a Double, an {@link IpAddress}, a String with one char for each byte, a Long, or null for NULL
     */
    record Constant(Type type, @Nullable Object value) implements Expr {
        public static final Constant TRUE = new Constant(Type.BOOL, 1L);

        public static Constant of(long number) {
            return new Constant(Type.INT, number);
        }
    }

    /**
     * A value that is given when the query starts, and is not compiled in.
     *
     * @param declared the type as the query names it, which may have a narrower range
     */
    record Parameter(
            String query,
            String name,
            DeclaredType declared,
            @Nullable String defaultValue) implements Expr {
        @Override
        public Type type() {
            return declared.type();
        }

        public String key() {
            return Parameters.key(query, name);
        }
    }

    /**
     * A column of the input.
     *
     * @param ofClock if heartbeats bound it, the value that it has reached at a time of the {@link Orderings#CLOCK}
     * @param isWindow whether it is, or follows from, an ordered key of a grouping
     */
    record Input(int index, Column column, @Nullable Expr ofClock, boolean isWindow) implements Expr {
        @Override
        public Type type() {
            return column.type();
        }

        public String name() {
            return column.name();
        }

        public Input unordered() {
            return new Input(index, column.with(Ordering.NONE), null, false);
        }

        public Input at(int place) {
            return new Input(place, column, ofClock, isWindow);
        }

        public Input orNull() {
            return new Input(index, column.orNull(), ofClock, isWindow);
        }

        public Input ordered(Ordering ordering, @Nullable Expr bound) {
            return new Input(index, column.with(ordering), bound, false);
        }

        public Ordering ordering() {
            return column.ordering();
        }
    }

    record PacketField(Field field) implements Expr {
        @Override
        public Type type() {
            return field.column().type();
        }
    }

    /** A column of the row of a feed or a table that lies at an address. It is NULL if the address is. */
    record Stored(Expr address, Column column, Slot slot) implements Expr {
        public static List<Expr> columnsAt(Expr address, Schema schema) {
            Layout layout = new Layout(schema);
            return IntStream.range(0, schema.size())
                    .<Expr>mapToObj(i -> new Stored(address, schema.column(i), layout.slot(i)))
                    .toList();
        }

        @Override
        public Type type() {
            return column.type();
        }

        @Override
        public List<Expr> operands() {
            return List.of(address);
        }
    }

    /** How many tuples came before this one. */
    record RowNumber() implements Expr {
        @Override
        public Type type() {
            return Type.INT;
        }
    }

    record Call(ScalarFunction function, List<Expr> operands) implements Expr {
        /** Calls the overload with exactly these types. */
        public static Call of(String name, Expr... operands) {
            List<Type> types = Stream.of(operands).map(Expr::type).toList();
            return new Call(requireNonNull(Functions.find(name, types), name), List.of(operands));
        }

        @Override
        public Type type() {
            return function.result();
        }
    }

    /** A form with its own rule for NULL, or one that takes any type. */
    record Special(Operator operator, List<Expr> operands) implements Expr {
        public static Special of(Operator operator, Expr... operands) {
            return new Special(operator, List.of(operands));
        }

        @Override
        public Type type() {
            return operator == Operator.CASE ? operands.getLast().type() : Type.BOOL;
        }
    }
}
