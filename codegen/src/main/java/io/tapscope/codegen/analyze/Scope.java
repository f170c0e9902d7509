package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import org.jspecify.annotations.Nullable;

/** What names and aggregates mean in one clause. */
interface Scope {
    Expr column(Syntax.Name name);

    /** Also for a superaggregate, such as {@code sum$(x)}. */
    Expr aggregate(Syntax.Call call);

    /** A column that holds the value of this whole call, as a group key does; null if there is none. */
    default @Nullable Expr precomputed(Syntax.Call call) {
        return null;
    }
}
