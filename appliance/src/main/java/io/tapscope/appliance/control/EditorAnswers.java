package io.tapscope.appliance.control;

import static java.util.Objects.requireNonNull;

import io.tapscope.appliance.report.JsonReports;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.Span;
import io.tapscope.rts.Explanation;
import io.tapscope.rts.Server;
import io.tapscope.rts.Word;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an editor asks of a server, as JSON with an object on each line. */
final class EditorAnswers {
    private EditorAnswers() {}

    /** A mistake in the script is an answer, and no failure of the request. */
    static String check(Server server, Request.Check request) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("queries", List.of());
        json.put("mistake", null);
        try {
            List<Explanation> plans = server.check(List.of(request.script()), request.parameters(), request.sinks());
            json.put("queries", plans.stream().map(EditorAnswers::of).toList());
        } catch (QueryException wrong) {
            json.put("mistake", of(wrong, request.script()));
        }
        return JsonReports.line(json);
    }

    static String plan(Explanation plan) {
        return JsonReports.line(of(plan));
    }

    static String words(List<Word> words) {
        return words.stream()
                .map(word -> JsonReports.line(Map.of(
                        "name", word.name(),
                        "kind", word.kind().name().toLowerCase(Locale.ROOT),
                        "stream", word.stream(),
                        "description", word.description())))
                .collect(Collectors.joining());
    }

    static String readyQueries() throws IOException {
        StringBuilder lines = new StringBuilder();
        for (String name : ReadyQueries.names()) {
            String text = requireNonNull(ReadyQueries.text(name));
            lines.append(JsonReports.line(Map.of("name", name, "purpose", ReadyQueries.purposeOf(text), "text", text)));
        }
        return lines.toString();
    }

    private static Map<String, @Nullable Object> of(Explanation plan) {
        return Map.of(
                "name", plan.name(),
                "schema", JsonReports.columns(plan.schema()),
                "nodes", plan.nodes().stream().map(EditorAnswers::of).toList());
    }

    private static Map<String, Object> of(Explanation.Step step) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("name", step.name());
        json.put("level", step.lowLevel() ? "low" : "high");
        json.put("text", step.text());
        return json;
    }

    /** A place in a query that the script reads stays part of the message. */
    private static Map<String, @Nullable Object> of(QueryException wrong, Script script) {
        Span given = wrong.span();
        Span span = given != null && given.script().equals(script) ? given : null;
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("message", span == null ? wrong.getMessage() : wrong.causeAndRemedy());
        json.put("line", span == null ? null : span.place().line());
        json.put("column", span == null ? null : span.place().column());
        json.put("length", span == null ? null : span.end() - span.start());
        return json;
    }
}
