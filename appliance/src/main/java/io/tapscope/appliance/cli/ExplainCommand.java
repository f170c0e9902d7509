package io.tapscope.appliance.cli;

import static java.util.stream.Collectors.joining;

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
        return Flag.all(List.of(QueryArguments.EXECUTE, QueryArguments.PARAM, SOURCE), SourceArguments.NAMES);
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        console.print(new QueryArguments(arguments)
                .addTo(SourceArguments.queries(arguments)).stream()
                        .map(query -> query.explain() + (arguments.has(SOURCE) ? "\n" + query.generatedSource() : ""))
                        .collect(joining("\n")));
        return ExitStatus.SUCCESS;
    }
}
