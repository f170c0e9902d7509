package io.tapscope.appliance.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpExchange;
import io.tapscope.appliance.control.Reply;
import io.tapscope.appliance.control.Request;
import io.tapscope.appliance.output.Format;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Script;
import io.tapscope.rts.Limits;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One operation of the API: the request that it stands for, and the form of its answer.
 *
 * @param path as in the OpenAPI document, with {@code {name}} for a query
 */
record Route(String method, String path, Set<String> options, Asker asker, Function<HttpExchange, Reply> reply) {
    private static final String MEMORY = "memory_limit_bytes";
    private static final String QUOTA = "journal_quota_bytes";
    private static final String RETENTION = "journal_retention_seconds";

    static final List<Route> ALL = List.of(
            new Route("GET", "/stats", Set.of(), _ -> new Request.Stats(null, true), WholeReply::ofObject),
            new Route("GET", "/metrics", Set.of(), _ -> new Request.Metrics(), WholeReply::ofMetrics),
            new Route("GET", "/queries", Set.of(), _ -> new Request.ListQueries(true), WholeReply::ofObjects),
            new Route("POST", "/queries", Set.of(), Route::submit, WholeReply::ofNames),
            new Route(
                    "GET",
                    "/queries/{name}",
                    Set.of(),
                    call -> new Request.Stats(call.name(), true),
                    WholeReply::ofObject),
            new Route(
                    "DELETE",
                    "/queries/{name}",
                    Set.of(),
                    call -> new Request.Drop(call.name()),
                    WholeReply::ofNothing),
            new Route(
                    "PATCH",
                    "/queries/{name}/parameters",
                    Set.of(),
                    call -> new Request.Change(call.name(), Call.textsOf(call.body()), 0),
                    WholeReply::ofNothing),
            new Route("PATCH", "/queries/{name}", Set.of(), Route::resize, WholeReply::ofNothing),
            new Route(
                    "GET",
                    "/queries/{name}/plan",
                    Set.of(),
                    call -> new Request.Explain(call.name()),
                    WholeReply::ofObject),
            new Route("POST", "/check", Set.of(), Route::check, WholeReply::ofObject),
            new Route("GET", "/vocabulary", Set.of(), _ -> new Request.ListWords(), WholeReply::ofObjects),
            new Route("GET", "/ready-queries", Set.of(), _ -> new Request.ListReady(), WholeReply::ofObjects),
            new Route(
                    "GET",
                    "/queries/{name}/peek",
                    Set.of(),
                    call -> new Request.Look(call.name(), Format.JSON),
                    WholeReply::ofObjects),
            new Route(
                    "GET",
                    "/queries/{name}/peek.csv",
                    Set.of(),
                    call -> new Request.Look(call.name(), Format.CSV),
                    WholeReply::ofCsv),
            new Route("GET", "/queries/{name}/rows", Set.of("from"), Route::subscribe, EventReply::new));

    /** Makes a command of an HTTP request. */
    @FunctionalInterface
    interface Asker {
        Request ask(Call call) throws IOException;
    }

    /** Its first group, if it has one, is the name of a query. */
    Matcher match(String given) {
        return Pattern.compile(path.replace(".", "\\.").replace("{name}", "([^/]+)"))
                .matcher(given);
    }

    private static Request.Submit submit(Call call) throws IOException {
        JsonObject body = call.body();
        Call.requireKnown(
                body.keySet(), Set.of("text", "name", "parameters", "sinks", MEMORY, QUOTA, RETENTION), "member");
        JsonElement parameters = Objects.requireNonNullElse(body.remove("parameters"), new JsonObject());
        List<String> sinks = Call.listOf(body.remove("sinks"), "sinks");
        Map<String, String> members = Call.textsOf(body);
        String text = members.get("text");
        String name = members.get("name");
        if (text == null) {
            throw new Refusal(HTTP_BAD_REQUEST, "the GSQL goes in the member 'text'");
        }
        if (name != null && !name.matches(QueryLimits.NAME)) {
            throw new Refusal(HTTP_BAD_REQUEST, "a name is a letter or _ and then up to 127 letters, digits and _");
        }
        return new Request.Submit(
                List.of(new Script(text, "query", name)),
                Call.textsOf(Call.objectOf(parameters, "parameters")),
                number(members, MEMORY, Limits.DEFAULTS.memoryBytes()),
                number(members, QUOTA, Limits.DEFAULTS.quotaBytes()),
                1000 * number(members, RETENTION, Limits.DEFAULTS.retention().toSeconds()),
                sinks);
    }

    private static Request check(Call call) throws IOException {
        Request.Submit submit = submit(call);
        return new Request.Check(submit.scripts().getFirst(), submit.parameters(), submit.sinks());
    }

    private static Request resize(Call call) throws IOException {
        JsonObject body = call.body();
        Call.requireKnown(body.keySet(), Set.of(MEMORY), "member");
        long bytes = number(Call.textsOf(body), MEMORY, 0);
        if (bytes == 0) {
            throw new Refusal(
                    HTTP_BAD_REQUEST, "the new budget goes in the member '" + MEMORY + "', and is at least 1 MiB");
        }
        return new Request.Change(call.name(), Map.of(), bytes);
    }

    /** A client that reconnects sends its first address again, so the header comes first. */
    private static Request subscribe(Call call) {
        String last = call.header("Last-Event-ID");
        return new Request.Subscribe(call.name(), Format.JSON, last == null ? call.option("from") : last, false);
    }

    private static long number(Map<String, String> members, String key, long otherwise) {
        String given = members.get(key);
        if (given != null && !given.matches("\\d{1,15}")) {
            throw new Refusal(HTTP_BAD_REQUEST, key + " must be a whole number, of at most 15 digits");
        }
        return given == null ? otherwise : Long.parseLong(given);
    }
}
