package io.tapscope.codegen.library;

import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.function.Functions;
import io.tapscope.codegen.function.JavaMethods;
import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.highlevel.mining.MiningOperator;
import io.tapscope.protocols.Protocols;
import io.tapscope.registry.plugin.AggregateDefinition;
import io.tapscope.registry.plugin.Plugin;
import io.tapscope.registry.plugin.StreamOperator;
import io.tapscope.registry.protocol.Protocol;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions, aggregates and operators that a query can call: those built in, and those of plug-ins. */
public final class Extensions {
    /** Listed here so that their classes load only when a query names one. */
    private static final List<String> MINING = List.of("spirit", "braid", "awsom");

    private final ClassLoader loader;
    private final Map<String, List<ScalarFunction>> functions = new TreeMap<>();
    private final Map<String, List<AggregateDefinition>> aggregates = new TreeMap<>();
    private final Map<String, StreamOperator> operators = new TreeMap<>();
    private final List<Protocol> protocols = new ArrayList<>();

    /**
     * Loads the plug-ins that a class loader knows.
     *
     * @param isTaken whether a name is the language's own
     * @throws IllegalArgumentException if one cannot be loaded, or uses a name that is not new
     */
    public Extensions(ClassLoader loader, Predicate<String> isTaken) {
        this.loader = loader;
        try {
            for (Plugin plugin : ServiceLoader.load(Plugin.class, loader)) {
                add(plugin, isTaken);
            }
        } catch (ServiceConfigurationError | LinkageError broken) {
            throw new IllegalArgumentException("cannot load a plug-in: " + broken.getMessage(), broken);
        }
    }

    /** The loader that sees the plug-ins' classes. */
    public ClassLoader loader() {
        return loader;
    }

    public List<ScalarFunction> functions(String name) {
        return functions.getOrDefault(name, Functions.overloads(name));
    }

    /** Those whose state is an object. */
    public List<AggregateDefinition> aggregates(String name) {
        return LibraryAggregates.NAMES.contains(name)
                ? aggregates.computeIfAbsent(name, LibraryAggregates::overloads)
                : aggregates.getOrDefault(name, List.of());
    }

    public @Nullable StreamOperator operator(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return MINING.contains(lower) ? MiningOperator.named(lower) : operators.get(lower);
    }

    /** Those built in, and then those of plug-ins. Their classes are loaded only now. */
    public List<Protocol> protocols() {
        return Stream.concat(new Protocols().protocols().stream(), protocols.stream())
                .toList();
    }

    public @Nullable Protocol protocol(String name) {
        return protocols().stream()
                .filter(protocol -> protocol.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }

    /** Of functions and aggregates. */
    public List<String> names() {
        return Stream.of(Functions.names(), LibraryAggregates.NAMES, functions.keySet(), aggregates.keySet())
                .flatMap(Collection::stream)
                .toList();
    }

    public List<String> operatorNames() {
        return Stream.concat(MINING.stream(), operators.keySet().stream()).toList();
    }

    private void add(Plugin plugin, Predicate<String> isTaken) {
        Set<String> earlier = new HashSet<>(names());
        UnaryOperator<String> claim = given -> {
            String name = given.toLowerCase(Locale.ROOT);
            if (earlier.contains(name)
                    || operatorNames().contains(name)
                    || isTaken.test(name)
                    || protocol(name) != null
                    || PacketStream.named(name) != null) {
                throw new IllegalArgumentException("the plug-in "
                        + plugin.getClass().getName() + " defines " + given + ", and that name is taken");
            }
            return name;
        };
        for (Protocol protocol : plugin.protocols()) {
            var _ = claim.apply(protocol.name());
            protocols.add(protocol);
        }
        for (Class<?> owner : plugin.functions()) {
            Stream.of(owner.getDeclaredMethods())
                    .filter(method ->
                            Modifier.isStatic(method.getModifiers()) && Modifier.isPublic(method.getModifiers()))
                    .sorted(Comparator.comparing(Method::toString))
                    .forEach(method -> functions
                            .computeIfAbsent(claim.apply(method.getName()), _ -> new ArrayList<>())
                            .add(JavaMethods.functionOf(method)));
        }
        earlier.addAll(functions.keySet());
        for (AggregateDefinition aggregate : plugin.aggregates()) {
            aggregates
                    .computeIfAbsent(claim.apply(aggregate.name()), _ -> new ArrayList<>())
                    .add(aggregate);
        }
        plugin.operators().forEach(operator -> operators.put(claim.apply(operator.name()), operator));
    }
}
