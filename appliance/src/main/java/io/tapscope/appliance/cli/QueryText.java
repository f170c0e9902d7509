package io.tapscope.appliance.cli;

import io.tapscope.codegen.parse.Script;
import io.tapscope.rts.Distributed;
import io.tapscope.rts.Queries;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * Queries as a command line gives them, for other processes to compile too.
 *
 * @param names the options that say what their names refer to
 */
public record QueryText(List<Script> scripts, Map<String, String> parameters, List<String> names)
        implements Serializable {
    public static final Flag EXECUTE = QueryArguments.EXECUTE;
    public static final List<Flag> FLAGS = Flag.all(
            List.of(EXECUTE, QueryArguments.PARAM),
            SourceArguments.NAMES.stream()
                    .filter(flag -> !flag.equals(SourceArguments.STATE))
                    .toList());

    /** The {@code operands} name query files. */
    public static QueryText of(Arguments arguments, List<String> operands) throws IOException {
        QueryArguments queries = new QueryArguments(arguments, operands);
        return new QueryText(
                List.copyOf(queries.scripts()),
                Map.copyOf(queries.parameters()),
                SourceArguments.NAMES.stream()
                        .flatMap(flag -> arguments.wordsOf(flag).stream())
                        .toList());
    }

    /** The last query, as it runs over many taps. */
    public Distributed distribute() throws IOException {
        Queries queries = SourceArguments.queries(new Arguments("", "", SourceArguments.NAMES, names));
        return queries.add(scripts, parameters).getLast().distribute();
    }
}
