package io.tapscope.cluster;

import io.tapscope.appliance.cli.Arguments;
import io.tapscope.appliance.cli.Console;
import io.tapscope.appliance.cli.ExitStatus;
import io.tapscope.appliance.cli.Flag;
import io.tapscope.appliance.cli.QueryText;
import io.tapscope.appliance.cli.Subcommand;
import java.io.IOException;
import java.util.List;

/** {@code tapscope-cluster explain}. */
final class ExplainCommand implements Subcommand {
    @Override
    public String name() {
        return "explain";
    }

    @Override
    public String summary() {
        return "Show what the taps and the cluster do for a query";
    }

    @Override
    public String synopsis() {
        return "(-e GSQL | QUERY.gsql...) [OPTIONS]";
    }

    @Override
    public List<Flag> flags() {
        return QueryText.FLAGS;
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        console.print(QueryText.of(arguments, arguments.operands())
                .distribute()
                .plan()
                .explain());
        return ExitStatus.SUCCESS;
    }
}
