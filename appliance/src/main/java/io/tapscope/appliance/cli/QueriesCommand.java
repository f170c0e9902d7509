package io.tapscope.appliance.cli;

import static java.util.Objects.requireNonNull;

import io.tapscope.appliance.control.ReadyQueries;
import java.io.IOException;
import java.util.List;

/** {@code tapscope queries}. */
final class QueriesCommand implements Subcommand {
    @Override
    public String name() {
        return "queries";
    }

    @Override
    public String summary() {
        return "List the ready queries, or show one";
    }

    @Override
    public String synopsis() {
        return "[NAME]";
    }

    @Override
    public List<Flag> flags() {
        return List.of();
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        for (String name : arguments.operands(0, 1)) {
            String text = ReadyQueries.text(name);
            if (text == null) {
                throw new UsageException("there is no ready query " + name + ReadyQueries.remedy(name));
            }
            console.print(text);
            return ExitStatus.SUCCESS;
        }
        StringBuilder list = new StringBuilder();
        for (String name : ReadyQueries.names()) {
            String purpose = ReadyQueries.purposeOf(requireNonNull(ReadyQueries.text(name)));
            list.append(String.format("%-20s%s\n", name, purpose));
        }
        console.print(list
                + "\nRun one with 'tapscope run -r FILE NAME',"
                + " and see its text and parameters with 'tapscope queries NAME'.\n");
        return ExitStatus.SUCCESS;
    }
}
