package io.tapscope.codegen.library;

import static java.util.Objects.requireNonNull;

import io.tapscope.highlevel.synopsis.Synopses;
import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.plugin.AggregateDefinition;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The built-in aggregates that are not a few words of a row. A class is loaded only when a query calls for it. */
public final class LibraryAggregates {
    public static final List<String> NAMES = Stream.concat(
                    Synopses.USAGES.keySet().stream().sorted(),
                    Stream.of(
                            "count_diff",
                            "cat_aggr",
                            "cat_aggr_diff",
                            "running_array_aggr",
                            "running_sum_max",
                            "moving_sum",
                            "moving_sum_exp",
                            "time_avg"))
            .toList();

    private LibraryAggregates() {}

    /** None if there is no such aggregate. */
    public static List<AggregateDefinition> overloads(String name) {
        return switch (name) {
            case "count_diff" ->
                Stream.of(Type.values())
                        .flatMap(type -> inOrder(name, false, Type.INT, () -> new Changes(type), type).stream())
                        .toList();
            case "cat_aggr" -> inOrder(name, false, Type.STRING, Concatenation::separated, Type.STRING, Type.STRING);
            case "cat_aggr_diff" -> inOrder(name, true, Type.STRING, Concatenation::ofChanges, Type.STRING);
            case "running_array_aggr" -> inOrder(name, true, Type.STRING, Concatenation::ofNumbers, Type.INT);
            case "running_sum_max" -> inOrder(name, true, Type.INT, RunningNumbers.PeakTotal::new, Type.INT);
            case "moving_sum" ->
                inOrder(name, true, Type.INT, () -> new RunningNumbers.MovingSum(false), Type.INT, Type.INT);
            case "moving_sum_exp" ->
                inOrder(
                        name,
                        true,
                        Type.FLOAT,
                        () -> new RunningNumbers.MovingSum(true),
                        Type.INT,
                        Type.INT,
                        Type.FLOAT);
            case "time_avg" ->
                inOrder(name, true, Type.FLOAT, RunningNumbers.TimeAverage::new, Type.FLOAT, Type.INT, Type.INT);
            default -> Synopses.overloads(name);
        };
    }

    /** {@code count(DISTINCT x)}, where a second grouping cannot do it. */
    public static AggregateDefinition exactDistinctCount(Type type) {
        return AggregateDefinition.splittable(
                "count_distinct", List.of(type), Type.INT, () -> new DistinctValues(type));
    }

    /** Equal values have equal bytes. */
    static byte[] bytesOf(RowView row, Type type) {
        return switch (type) {
            case STRING -> row.getBytes(0);
            case IP -> ((IpAddress) requireNonNull(row.get(0))).bytes();
            default -> ByteBuffer.allocate(Long.BYTES).putLong(row.getBits(0)).array();
        };
    }

    private static List<AggregateDefinition> inOrder(
            String name, boolean running, Type result, Supplier<Accumulator> empty, Type... parameters) {
        return List.of(new AggregateDefinition(name, List.of(parameters), List.of(), result, true, running, empty));
    }
}
