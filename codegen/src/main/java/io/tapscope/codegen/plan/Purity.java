package io.tapscope.codegen.plan;

import io.tapscope.codegen.function.Functions;
import io.tapscope.codegen.function.ScalarFunction;

/** Tells which expressions can be evaluated for any row at any moment, with no effect but their value. */
public final class Purity {
    private Purity() {}

    /**
     * What can fail is counted, a plug-in can throw, a table can change, and the row of a feed can be read only once it
     * is known to be of that feed.
     */
    public static boolean isPure(Expr expr) {
        for (Expr part : Exprs.parts(expr)) {
            if (part instanceof Expr.Stored || (part instanceof Expr.Call call && !isPure(call))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isPure(Expr.Call call) {
        ScalarFunction function = call.function();
        return Functions.overloads(function.name()).contains(function)
                && !function.isStateful()
                && (!function.canGiveNull() || Facts.cannotFail(call));
    }
}
