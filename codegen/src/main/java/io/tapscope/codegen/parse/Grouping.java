package io.tapscope.codegen.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY and the clauses that refine it.
 *
 * @param keys each once, however many sets it is in; {@code [a, b]} is a call named {@link #ALTERNATIVES}
 * @param sets the grouping sets, as indexes of keys; none if there is just the plain one
 */
public record Grouping(
        List<Query.Item> keys,
        List<List<Integer>> sets,
        List<Syntax.Name> variables,
        List<Syntax> suchThat,
        List<Syntax> supergroup,
        @Nullable Syntax cleaningWhen,
        @Nullable Syntax cleaningBy,
        @Nullable Syntax closingWhen) {
    public static final String ALTERNATIVES = "[]";
    public static final Grouping NONE =
            new Grouping(List.of(), List.of(), List.of(), List.of(), List.of(), null, null, null);
}
