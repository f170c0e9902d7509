package io.tapscope.appliance.cli;

import static java.util.stream.Collectors.joining;

import io.tapscope.rts.Queries;
import io.tapscope.rts.Settings;
import java.io.IOException;
import java.util.List;

/** {@code tapscope explain}. */
final class ExplainCommand implements Subcommand {
    private static final Flag SOURCE = new Flag(null, "source", null, "Show the generated Java too");

    @Override
    public String name() {
        return "explain";
    }

    @Override
    public String summary() {
        return "Show how queries are split into low-level and high-level nodes";
    }

    @Override
    public String synopsis() {
        return QueryArguments.SYNOPSIS;
    }

    @Override
    public List<Flag> flags() {
        return Flag.all(
                List.of(
                        QueryArguments.EXECUTE,
                        QueryArguments.PARAM,
                        SOURCE,
                        SourceArguments.OFFLOAD,
                        SourceArguments.CARD),
                SourceArguments.NAMES);
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        Queries queries = SourceArguments.queries(arguments);
        console.print(new QueryArguments(arguments)
                .addTo(queries).stream()
                        .map(query -> query.explain() + (arguments.has(SOURCE) ? "\n" + query.generatedSource() : ""))
                        .collect(joining("\n")));
        String shared = queries.explainSharing();
        console.print(shared.isEmpty() ? "" : "\n" + shared);
        if (arguments.has(SourceArguments.OFFLOAD)) {
            console.print("\n" + queries.explainOffload(Settings.defaults()));
        }
        return ExitStatus.SUCCESS;
    }
}
