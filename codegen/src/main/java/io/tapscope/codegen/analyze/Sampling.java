package io.tapscope.codegen.analyze;

import io.tapscope.codegen.function.Functions;
import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.codegen.parse.Grouping;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Syntax;
import java.util.List;
import java.util.stream.Stream;

/** Tells which queries use the sampling operator. */
final class Sampling {
    private static final List<String> WITHOUT_ARGUMENTS =
            List.of("current_bucket", "ssdo_clean", "ssthreshold", "count_distinct$");

    private Sampling() {}

    /** Whether an expression uses a stateful function or a superaggregate. */
    static boolean isStateful(Syntax syntax) {
        return syntax.contains(part -> part instanceof Syntax.Call call
                && (call.name().endsWith("$")
                        || Functions.overloads(call.name()).stream().anyMatch(ScalarFunction::isStateful)));
    }

    static boolean takesNothing(Syntax.Call call) {
        return WITHOUT_ARGUMENTS.contains(call.name())
                && call.arguments().stream().allMatch(Syntax.Star.class::isInstance);
    }

    static boolean isUsedBy(Query query) {
        Grouping grouping = query.grouping();
        if ((grouping.cleaningWhen() == null) != (grouping.cleaningBy() == null)) {
            throw new QueryException(query.span(), "CLEANING_WHEN and CLEANING_BY come together");
        }
        for (Query.Item key : grouping.keys()) {
            if (isStateful(key.expression())) {
                throw new QueryException(key.expression().span(), "a key cannot use a stateful function");
            }
        }
        return grouping.cleaningWhen() != null
                || !grouping.supergroup().isEmpty()
                || Stream.of(
                                query.select().stream().map(Query.Item::expression),
                                query.orderBy().stream().map(Query.OrderItem::expression),
                                grouping.suchThat().stream(),
                                Stream.of(query.where(), query.having(), grouping.closingWhen()))
                        .flatMap(clause -> clause)
                        .anyMatch(syntax -> syntax != null && isStateful(syntax));
    }
}
