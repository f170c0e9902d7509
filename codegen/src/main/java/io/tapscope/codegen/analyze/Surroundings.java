package io.tapscope.codegen.analyze;

import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.field.InterfaceSets;
import io.tapscope.codegen.library.Extensions;
import io.tapscope.codegen.table.Library;
import io.tapscope.registry.type.Schema;
import java.util.List;
import java.util.stream.Stream;

/**
 * What queries can refer to besides each other.
 *
 * @param feeds if there are any, the source has them instead of packets
 */
public record Surroundings(
        InterfaceSets interfaces, Journals journals, List<FeedSchema> feeds, Library library, Extensions extensions) {
    /** The stored results of standing queries. */
    @FunctionalInterface
    public interface Journals {
        /** Throws an {@link IllegalArgumentException}, with a message for the user, if it cannot be read here. */
        Schema schemaOf(String query);
    }

    /** Throws an {@link IllegalArgumentException} if a plug-in is broken, or takes a name of the language. */
    public static Extensions extensionsOf(ClassLoader loader) {
        return new Extensions(
                loader,
                name -> ownNames().contains(name) || name.equals("journal") || name.equals(ProtocolSources.DEFRAG));
    }

    /** The functions and aggregates that the compiler writes in other terms. */
    public static List<String> ownNames() {
        return Stream.of(
                        ExpressionAnalyzer.SHORTHANDS,
                        Synonyms.NAMES,
                        FileFunctions.NAMES,
                        List.of("lag", "grouping", "session"),
                        AggregateCalls.names())
                .flatMap(List::stream)
                .toList();
    }
}
