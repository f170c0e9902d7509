package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The streams that a WITH clause adds. Each can read those before it. */
final class Views implements Streams {
    private final Streams outer;
    private final Map<String, Plan> views = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Views(List<Query.View> with, Streams outer, Definitions definitions) {
        this.outer = outer;
        for (Query.View view : with) {
            if (views.size() == QueryLimits.MAX_DEPTH) {
                throw QueryLimits.tooDeep(view.span());
            }
            if (views.put(view.name(), new QueryAnalyzer(view.query(), this, definitions).analyze()) != null) {
                throw new QueryException(view.span(), "this WITH names " + view.name() + " twice");
            }
        }
    }

    @Override
    public @Nullable Plan find(String name, Span span) {
        return views.containsKey(name) ? views.get(name) : outer.find(name, span);
    }

    @Override
    public List<String> names() {
        return Stream.concat(views.keySet().stream(), outer.names().stream()).toList();
    }
}
