package io.tapscope.codegen.analyze;

import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** Finds what a FROM clause names. */
final class Sources {
    private Sources() {}

    static Plan plan(Query.Source from, Streams streams, Definitions definitions) {
        if (from.subquery() != null) {
            return new QueryAnalyzer(from.subquery(), streams, definitions).analyze();
        }
        Surroundings surroundings = definitions.surroundings();
        if (from.function() != null) {
            return journal(from.function(), from, surroundings.journals());
        }
        boolean isBare = from.interfaces() == null;
        Plan named = isBare ? streams.find(from.name(), from.span()) : null;
        if (named != null) {
            return named;
        }
        if (isBare && from.name().equalsIgnoreCase(CaptureStats.STREAM)) {
            return new Plan.Read(
                    CaptureStats.QUERY, CaptureStats.define(surroundings).plan());
        }
        PacketStream builtIn = PacketStream.named(from.name());
        if (builtIn == null) {
            List<String> known = new ArrayList<>(isBare ? streams.names() : List.of());
            PacketStream.ALL.forEach(stream -> known.add(stream.name()));
            known.addAll(isBare ? List.of(CaptureStats.STREAM) : List.of());
            String advice = "the streams are " + String.join(", ", known);
            throw new QueryException(
                    from.span(),
                    "unknown stream '" + from.name() + "'" + Suggestions.remedy(from.name(), known, advice));
        }
        return Plan.Scan.of(builtIn, InterfaceNames.chosen(from.interfaces(), surroundings.interfaces()));
    }

    private static Plan journal(String function, Query.Source from, Surroundings.Journals journals) {
        if (!function.equalsIgnoreCase("journal")) {
            throw new QueryException(from.span(), function + "(...) is no stream; only journal(...) is");
        }
        try {
            return Plan.Feed.of(from.name(), journals.schemaOf(from.name()));
        } catch (IllegalArgumentException unreadable) {
            throw new QueryException(from.span(), String.valueOf(unreadable.getMessage()));
        }
    }
}
