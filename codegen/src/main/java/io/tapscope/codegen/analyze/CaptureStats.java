package io.tapscope.codegen.analyze;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.Tally;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.ScriptParser;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.Service;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.stream.Stream;

/**
 * The stream of what capture saw and lost, by the second. It is an ordinary query that adds up {@link #EVENTS}, which
 * the capture threads supply.
 */
public final class CaptureStats {
    public static final String STREAM = "CaptureStats";

    /** The name under which it runs, which no user's query can have. */
    public static final String QUERY = "built-in." + STREAM;

    public static final Schema EVENTS = new Schema(
            List.of(
                    Fields.TIME.column(),
                    new Column("iface", Type.STRING, true, Long.SIZE, Ordering.NONE),
                    new Column("query", Type.STRING, true, Long.SIZE, Ordering.NONE),
                    new Column("counter", Type.INT, false, Byte.SIZE, Ordering.NONE),
                    new Column("amount", Type.INT, false, Long.SIZE, Ordering.NONE)),
            0);

    private CaptureStats() {}

    public static NamedQuery define(Surroundings surroundings) {
        String text = Stream.of(Tally.values())
                .map(tally -> (tally.isFlag()
                                ? "bool_or(counter = " + tally.code() + ")"
                                : "sum(if(counter = " + tally.code() + ", amount, 0))")
                        + " AS " + tally.column())
                .collect(joining(", ", "SELECT time, iface, query, ", " FROM events GROUP BY time, iface, query"));
        Statement statement = ScriptParser.parse(Script.of(text)).getFirst();
        Streams events = new Streams() {
            @Override
            public Plan find(String name, Span span) {
                return Plan.Feed.of(QUERY, EVENTS);
            }

            @Override
            public List<String> names() {
                return List.of();
            }
        };
        Plan plan = QueryAnalyzer.planOf(statement, events, new Definitions(QUERY, statement, surroundings));
        return new NamedQuery(QUERY, statement.span(), List.of(), plan, Service.DEFAULT);
    }
}
