package io.tapscope.codegen.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.highlevel.synopsis.Listing;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.plugin.AggregateDefinition;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives the result of an aggregate from its saved state. That of a {@link Listing} is left to a later step. */
public record Finisher(AggregateDefinition aggregate, List<Object> arguments) {
    /** The function of the state and the aggregate's result arguments. */
    public static ScalarFunction functionOf(AggregateDefinition aggregate) {
        return new ScalarFunction(
                aggregate.name(),
                Stream.concat(Stream.of(Type.STRING), aggregate.resultParameters().stream())
                        .toList(),
                aggregate.result(),
                ScalarFunction.Form.FALLIBLE,
                "$P.finish(e, $0)",
                1000,
                new ScalarFunction.Preparer(Finisher.class, 1, values -> {
                    List<Object> arguments = IntStream.range(0, values.size())
                            .mapToObj(
                                    i -> javaValue(aggregate.resultParameters().get(i), values.get(i)))
                            .toList();
                    // It refuses wrong arguments now, and not when a window closes.
                    aggregate.empty().get().result(arguments);
                    return new Finisher(aggregate, arguments);
                }));
    }

    /** A constant as a plug-in expects it. */
    public static Object javaValue(Type type, Object constant) {
        return constant instanceof String bytes
                ? new String(bytes.getBytes(ISO_8859_1), UTF_8)
                : type == Type.BOOL ? Boolean.valueOf(constant.equals(1L)) : constant;
    }

    public boolean finish(Evaluation e, long saved, long length) {
        Accumulator state = aggregate.empty().get();
        if (state instanceof Listing) {
            return e.string(saved, length);
        }
        state.merge(Memory.read(saved, (int) length));
        Object result = state.result(arguments);
        Class<?> expected = switch (aggregate.result()) {
            case BOOL -> Boolean.class;
            case FLOAT -> Double.class;
            case IP -> IpAddress.class;
            case STRING -> result instanceof String ? String.class : byte[].class;
            case INT, ULLONG, MAC -> Long.class;
        };
        return e.result(expected.cast(result));
    }
}
