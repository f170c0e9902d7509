package io.tapscope.codegen.analyze;

import io.tapscope.capture.field.InterfaceSets;
import io.tapscope.codegen.parse.Literals;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Source;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.registry.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes interface sets and properties in terms of the field {@code iface}. */
final class InterfaceNames {
    private static final Path HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    private InterfaceNames() {}

    /** The interfaces that a source chooses; none if it reads all. */
    static List<String> chosen(Source.@Nullable Interfaces choice, InterfaceSets known) {
        if (choice == null) {
            return List.of();
        }
        String name = choice.name().toLowerCase(Locale.ROOT);
        List<String> names = choice.isSet() ? known.sets().get(name) : List.of(choice.name());
        if (choice.isSet() ? names == null && name.equals("default") : name.equals(InterfaceSets.ANY)) {
            return List.of();
        }
        if (names == null) {
            throw new QueryException(
                    choice.span(),
                    "unknown interface set '" + choice.name() + "'"
                            + Suggestions.remedy(
                                    name, known.sets().keySet(), "define it, as in --set " + name + "=eth0,eth1"));
        }
        return names.stream()
                .map(iface -> captured(iface, known.captured(), choice.span()))
                .toList();
    }

    static Syntax valueOf(Syntax.Property property, InterfaceSets known) {
        Span span = property.span();
        String name = property.name().toLowerCase(Locale.ROOT);
        Syntax iface = new Syntax.Name(span, property.qualifier(), "iface");
        Map<String, String> values = known.properties().get(name);
        if (values != null) {
            List<Syntax> branches = new ArrayList<>(List.of(iface));
            values.forEach((owner, value) -> branches.addAll(List.of(string(span, owner), string(span, value))));
            branches.add(new Syntax.Literal(span, Type.STRING, null));
            return new Syntax.Call(span, "CASE", branches, false, null);
        }
        if (name.equals("name") || name.equals("host")) {
            return name.equals("name") ? iface : string(span, hostName(span));
        }
        List<String> names = Stream.concat(known.properties().keySet().stream(), Stream.of("Name", "Host"))
                .toList();
        throw new QueryException(
                span,
                "no interface has the property " + property.name()
                        + Suggestions.remedy(name, names, "give it a value, as in --property eth0." + name + "=VALUE"));
    }

    private static String captured(String iface, List<String> captured, Span span) {
        if (captured.isEmpty() || captured.contains(iface)) {
            return iface;
        }
        return captured.stream()
                .filter(iface::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new QueryException(
                        span,
                        "interface " + iface + " is not being captured; the interfaces are "
                                + String.join(", ", captured)));
    }

    /** The JDK would ask a name server. */
    private static String hostName(Span span) {
        try {
            return Files.readString(HOST_NAME).strip();
        } catch (IOException notLinux) {
            throw new QueryException(
                    span, "this system does not tell its name; give it, as in --property eth0.host=NAME");
        }
    }

    private static Syntax string(Span span, String text) {
        return new Syntax.Literal(span, Type.STRING, Literals.bytesOf(text));
    }
}
