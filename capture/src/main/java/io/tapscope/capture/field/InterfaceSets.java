package io.tapscope.capture.field;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * What queries can say about interfaces.
 *
 * @param sets the interfaces that {@code [name].TCP} reads
 * @param properties for each {@code @property}, its value on each interface that has it
 * @param captured all interfaces that packets can come from; empty if that is not known in advance
 */
public record InterfaceSets(
        Map<String, List<String>> sets, Map<String, Map<String, String>> properties, List<String> captured) {
    public static final InterfaceSets NONE = new InterfaceSets(Map.of(), Map.of(), List.of());

    /** Stands for all interfaces. */
    public static final String ANY = "any";

    public InterfaceSets withSet(String name, List<String> interfaces) {
        Map<String, List<String>> more = new TreeMap<>(sets);
        more.put(name.toLowerCase(Locale.ROOT), List.copyOf(interfaces));
        return new InterfaceSets(more, properties, captured);
    }

    public InterfaceSets withProperty(String iface, String name, String value) {
        Map<String, Map<String, String>> more = new TreeMap<>(properties);
        Map<String, String> values = new TreeMap<>(more.getOrDefault(name.toLowerCase(Locale.ROOT), Map.of()));
        values.put(iface, value);
        more.put(name.toLowerCase(Locale.ROOT), values);
        return new InterfaceSets(sets, more, captured);
    }

    public InterfaceSets capturing(List<String> interfaces) {
        return new InterfaceSets(sets, properties, interfaces.contains(ANY) ? List.of() : List.copyOf(interfaces));
    }
}
