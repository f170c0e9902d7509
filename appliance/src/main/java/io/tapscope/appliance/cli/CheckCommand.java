package io.tapscope.appliance.cli;

import io.tapscope.rts.Query;
import java.io.IOException;
import java.util.List;

/** {@code tapscope check}. */
final class CheckCommand implements Subcommand {
    @Override
    public String name() {
        return "check";
    }

    @Override
    public String summary() {
        return "Check queries without running them, and show their columns";
    }

    @Override
    public String synopsis() {
        return QueryArguments.SYNOPSIS;
    }

    @Override
    public List<Flag> flags() {
        return Flag.all(List.of(QueryArguments.EXECUTE, QueryArguments.PARAM), SourceArguments.NAMES);
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        for (Query query : new QueryArguments(arguments).addTo(SourceArguments.queries(arguments))) {
            console.print(query.name() + ": ok " + query.schema() + "\n");
        }
        return ExitStatus.SUCCESS;
    }
}
