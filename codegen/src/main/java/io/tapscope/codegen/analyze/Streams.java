package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The streams that users have named, as seen from one query. */
interface Streams {
    @Nullable
    Plan find(String name, Span span);

    List<String> names();
}
