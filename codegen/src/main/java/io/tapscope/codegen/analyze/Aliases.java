package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The aliases of a select list, as one scope sees them. Each is written out once. */
final class Aliases {
    private final List<Query.Item> select;
    private final Map<String, Expr> expanded = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> underWay = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    Aliases(List<Query.Item> select) {
        this.select = select;
    }

    /** The place in the select list of the item with this alias, or -1. */
    static int indexOf(List<Query.Item> select, Syntax.Name name) {
        for (int i = 0; name.qualifier() == null && i < select.size(); i++) {
            if (name.name().equalsIgnoreCase(select.get(i).alias())) {
                return i;
            }
        }
        return -1;
    }

    /** Null if there is no such alias, or if it stands within its own definition. */
    @Nullable
    Expr expand(Syntax.Name name, ExpressionAnalyzer expressions) {
        int index = indexOf(select, name);
        if (index < 0 || underWay.contains(name.name())) {
            return null;
        }
        if (!expanded.containsKey(name.name())) {
            underWay.add(name.name());
            try {
                expanded.put(name.name(), expressions.analyze(select.get(index).expression()));
            } finally {
                underWay.remove(name.name());
            }
        }
        return expanded.get(name.name());
    }
}
