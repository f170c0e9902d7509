package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.ScriptParser;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.codegen.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The named queries that are known so far. Queries read each other by name, in any order of definition. */
public final class Catalog {

    private final Map<String, NamedQuery> queries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final Surroundings surroundings;

    private final int mostQueries;

    public Catalog(Surroundings surroundings, int mostQueries) {
        this.mostQueries = mostQueries;
        this.surroundings = surroundings;
    }

    /** Analyzes scripts against this catalog without changing it, and returns their queries in order of writing. */
    public List<NamedQuery> analyze(List<Script> scripts) {
        Submission submission = new Submission();
        List<String> names = new ArrayList<>();
        for (Script script : scripts) {
            String defaultName = script.defaultName();
            for (Statement statement : ScriptParser.parse(script)) {
                names.add(submission.declare(statement, defaultName));
                defaultName = null;
            }
        }
        return names.stream().map(submission::analyze).toList();
    }

    public void add(List<NamedQuery> analyzed) {
        analyzed.forEach(query -> queries.put(query.name(), query));
    }

    public void remove(String name) {
        queries.remove(name);
    }

    /** The queries that are being analyzed together. */
    private final class Submission implements Streams {
        private final TreeMap<String, Statement> written = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        private final Map<String, NamedQuery> analyzed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        private final List<String> underWay = new ArrayList<>();

        String declare(Statement statement, @Nullable String defaultName) {
            Statement.Option option = statement.option("query_name");
            String name =
                    option != null ? option.value() : defaultName != null ? asIdentifier(defaultName) : freeName();
            Span place = option != null ? option.span() : statement.span();
            if (!name.matches(QueryLimits.NAME)) {
                throw new QueryException(
                        place, "a query's name is a letter or _ and then up to 127 letters, digits and _");
            }
            if (queries.size() + written.size() >= mostQueries) {
                throw new QueryException(place, "at most " + mostQueries + " queries can run together; drop some");
            }
            if (isTaken(name)) {
                throw new QueryException(
                        place, "there is another query named " + name + "; give this one its own query_name");
            }
            written.put(name, statement);
            return name;
        }

        NamedQuery analyze(String name) {
            NamedQuery query = analyzed.get(name);
            if (query == null) {
                Statement statement = requireNonNull(written.get(name));
                Definitions definitions = new Definitions(name, statement, surroundings);
                underWay.add(name);
                Plan plan = QueryAnalyzer.planOf(statement, this, definitions);
                underWay.removeLast();
                query = new NamedQuery(
                        name,
                        statement.span(),
                        definitions.parameters(),
                        plan,
                        ServiceOptions.of(statement, plan, definitions));
                analyzed.put(name, query);
            }
            return query;
        }

        @Override
        public @Nullable Plan find(String name, Span span) {
            NamedQuery query = queries.get(name);
            // Within its own definition, a query's name still means the built-in stream.
            boolean meansBuiltIn = name.equalsIgnoreCase(underWay.getLast())
                    && (PacketStream.named(name) != null
                            || surroundings.extensions().protocol(name) != null
                            || surroundings.feeds().stream()
                                    .anyMatch(feed -> feed.name().equalsIgnoreCase(name))
                            || name.equalsIgnoreCase(CaptureStats.STREAM));
            if (written.containsKey(name) && !meansBuiltIn) {
                String declared = requireNonNull(written.ceilingKey(name));
                if (underWay.contains(declared)) {
                    String circle =
                            String.join(" reads ", underWay.subList(underWay.indexOf(declared), underWay.size()));
                    throw new QueryException(span, "queries cannot read in a circle: " + circle + " reads " + declared);
                }
                if (underWay.size() > QueryLimits.MAX_DEPTH) {
                    throw QueryLimits.tooDeep(span);
                }
                query = analyze(declared);
            }
            return query == null ? null : new Plan.Read(query.name(), query.plan());
        }

        @Override
        public List<String> names() {
            return Stream.concat(queries.keySet().stream(), written.keySet().stream())
                    .filter(name -> !name.equalsIgnoreCase(underWay.getLast()))
                    .toList();
        }

        private boolean isTaken(String name) {
            return queries.containsKey(name) || written.containsKey(name);
        }

        private String freeName() {
            int number = queries.size() + written.size() + 1;
            while (isTaken("query" + number)) {
                number++;
            }
            return "query" + number;
        }
    }

    private static String asIdentifier(String text) {
        return text.replaceAll("[^A-Za-z0-9_]", "_").replaceFirst("^(?=[0-9]|$)", "_");
    }
}
