package io.tapscope.highlevel.synopsis;

import static io.tapscope.registry.type.Type.BOOL;
import static io.tapscope.registry.type.Type.FLOAT;
import static io.tapscope.registry.type.Type.INT;
import static io.tapscope.registry.type.Type.IP;
import static io.tapscope.registry.type.Type.STRING;
import static io.tapscope.registry.type.Type.ULLONG;
import static java.util.Map.entry;

import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.plugin.AggregateDefinition;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The table of the synopses. The classes of one are loaded only when a query calls for it. */
public final class Synopses {
    private static final String NUMBER = ", with a number as x";

    /** How each is called. */
    public static final Map<String, String> USAGES = Map.ofEntries(
            entry("approx_count_distinct", "(x [, error])"),
            entry("running_approx_count_distinct", "(x [, error])"),
            entry("quantile_of", "(x, q)" + NUMBER),
            entry("relative_quantile", "(x, q), with an integer as x"),
            entry("width_histogram", "(x [, weight], n)" + NUMBER),
            entry("optimal_histogram", "(x [, weight], n)" + NUMBER),
            entry("wavelet", "(x [, weight], n)" + NUMBER),
            entry("depth_histogram", "(x, n)" + NUMBER),
            entry("top_k", "(x [, weight], k)"),
            entry("heavy_hitters", "(x [, weight], share)"),
            entry("lossy_count", "(x, share)"),
            entry("heavy_prefixes", "(address [, weight], share)"),
            entry("count_min", "(x [, weight])"),
            entry("ams_sketch", "(x [, weight])"),
            entry("second_moment", "(x [, weight])"),
            entry("entropy", "(x [, weight])"),
            entry("reservoir_sample", "(x, n)"),
            entry("weighted_sample", "(x, weight, n)"),
            entry("recent_count", "(condition [, time], range)"),
            entry("recent_sum", "(x [, time], range)" + NUMBER),
            entry("recent_variance", "(x [, time], range)" + NUMBER));

    private static final List<Type> ANY = List.of(Type.values());
    private static final List<Type> NUMBERS = List.of(INT, ULLONG, FLOAT);
    private static final List<Type> NONE = List.of();

    /** Makes a synopsis of values of a type, with or without its optional argument. */
    @FunctionalInterface
    private interface Maker {
        Accumulator make(Type type, boolean hasOption);
    }

    private Synopses() {}

    /** Whether its result argument shapes its state too, and so is also its last argument for each row. */
    public static boolean isSized(String name) {
        return USAGES.containsKey(name) && (name.endsWith("_distinct") || name.endsWith("_sample") || isRecent(name));
    }

    /** Whether it follows its group for as long as that lives, be that one window or more. */
    public static boolean isRecent(String name) {
        return USAGES.containsKey(name) && name.startsWith("recent_");
    }

    /** Those that give rows have their saved state as their result. */
    public static List<AggregateDefinition> overloads(String name) {
        return switch (name) {
            case "approx_count_distinct", "running_approx_count_distinct" ->
                Stream.concat(
                                forms(name, ANY, false, NONE, INT, DistinctSketch::new),
                                forms(
                                        name,
                                        ANY,
                                        false,
                                        List.of(FLOAT),
                                        INT,
                                        (type, _) -> new DistinctSketch(type, true)))
                        .toList();
            case "quantile_of" ->
                NUMBERS.stream()
                        .flatMap(type ->
                                forms(name, List.of(type), false, List.of(FLOAT), type, (_, _) -> new Quantiles(type)))
                        .toList();
            case "relative_quantile" ->
                forms(name, List.of(INT), false, List.of(FLOAT), INT, (_, _) -> new RelativeQuantiles())
                        .toList();
            case "width_histogram" -> grid(name, Shape.EQUAL_WIDTH);
            case "optimal_histogram" -> grid(name, Shape.V_OPTIMAL);
            case "wavelet" -> grid(name, Shape.WAVELET);
            case "depth_histogram" ->
                forms(name, NUMBERS, false, List.of(INT), STRING, (type, _) -> new Quantiles.Buckets(type))
                        .toList();
            case "top_k" -> both(name, ANY, List.of(INT), STRING, HeavyValues::new);
            case "heavy_hitters" -> both(name, ANY, List.of(FLOAT), STRING, HeavyValues::new);
            case "lossy_count" ->
                forms(name, ANY, false, List.of(FLOAT), STRING, (type, _) -> new LossyCounts(type))
                        .toList();
            case "heavy_prefixes" ->
                both(name, List.of(IP), List.of(FLOAT), STRING, (_, weighted) -> new HeavyPrefixes(weighted));
            case "count_min" -> linear(name, LinearSketch.Kind.COUNT_MIN);
            case "ams_sketch" -> linear(name, LinearSketch.Kind.AMS_SKETCH);
            case "second_moment" -> both(name, ANY, NONE, FLOAT, LinearSketch.SecondMoment::new);
            case "entropy" -> both(name, ANY, NONE, FLOAT, Entropy::new);
            case "reservoir_sample", "weighted_sample" ->
                forms(name, ANY, name.startsWith("weighted"), List.of(INT), STRING, Sample::new)
                        .toList();
            case "recent_count" -> recent(name, BOOL, INT, ExponentialHistogram.Measure.COUNT);
            case "recent_sum" -> recent(name, FLOAT, FLOAT, ExponentialHistogram.Measure.SUM);
            case "recent_variance" -> recent(name, FLOAT, FLOAT, ExponentialHistogram.Measure.VARIANCE);
            default -> List.of();
        };
    }

    private static List<AggregateDefinition> grid(String name, Shape shape) {
        return both(
                name, List.of(INT, FLOAT), List.of(INT), STRING, (type, weighted) -> new Grid(type, weighted, shape));
    }

    private static List<AggregateDefinition> linear(String name, LinearSketch.Kind kind) {
        return both(name, ANY, NONE, STRING, (type, weighted) -> new LinearSketch(kind, type, weighted));
    }

    private static List<AggregateDefinition> recent(
            String name, Type type, Type result, ExponentialHistogram.Measure measure) {
        return both(
                name, List.of(type), List.of(INT), result, (_, hasTime) -> new ExponentialHistogram(measure, hasTime));
    }

    private static List<AggregateDefinition> both(
            String name, List<Type> types, List<Type> last, Type result, Maker maker) {
        return Stream.of(false, true)
                .flatMap(hasOption -> forms(name, types, hasOption, last, result, maker))
                .toList();
    }

    /** The option is an integer that follows the value, and the {@code last} arguments are those of the result. */
    private static Stream<AggregateDefinition> forms(
            String name, List<Type> types, boolean hasOption, List<Type> last, Type result, Maker maker) {
        return types.stream()
                .map(type -> new AggregateDefinition(
                        name,
                        Stream.of(List.of(type), hasOption ? List.of(INT) : NONE, isSized(name) ? last : NONE)
                                .flatMap(List::stream)
                                .toList(),
                        last,
                        result,
                        isRecent(name),
                        isRecent(name) || name.startsWith("running_"),
                        () -> maker.make(type, hasOption)));
    }
}
