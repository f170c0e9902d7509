package io.tapscope.appliance.cli;

import io.tapscope.appliance.control.Request;
import io.tapscope.rts.Tapscope;
import io.tapscope.rts.Word;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** {@code tapscope shell}. */
final class ShellCommand implements Subcommand {
    static final List<Flag> FLAGS =
            Flag.all(SourceArguments.INPUTS, List.of(Flag.FORMAT), SourceArguments.TUNING, SourceArguments.NAMES);

    @Override
    public String name() {
        return "shell";
    }

    @Override
    public String summary() {
        return "Type queries, on an input or else on a running server";
    }

    @Override
    public String synopsis() {
        return "[-r FILE... | -i IFACE... | --state DIR] [OPTIONS]";
    }

    @Override
    public List<Flag> flags() {
        return FLAGS;
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        arguments.operands(0, 0);
        if (arguments.values(SourceArguments.READ).contains("-")) {
            throw new UsageException("the shell reads its queries from standard input, so name a file with -r");
        }
        Path state = SourceArguments.state(arguments);
        if (SourceArguments.hasInput(arguments)) {
            SourceArguments.open(arguments, console, Tapscope::open).close();
        } else {
            new Conversation(console.silenced()).hold(state, new Request.ListQueries(true));
        }
        List<String> vocabulary = SourceArguments.queries(arguments).vocabulary().stream()
                .map(Word::name)
                .toList();
        Path history = SourceArguments.defaultState().resolveSibling("tapscope-history");
        try (Prompt prompt = new Prompt(new Session(arguments, console), vocabulary, state, history)) {
            if (console.errIsTerminal()) {
                console.err().println("End a query with a semicolon; 'help' tells more.");
            }
            return prompt.run();
        }
    }
}
