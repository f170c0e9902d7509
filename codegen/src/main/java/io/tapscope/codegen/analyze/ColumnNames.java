package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Names columns as Gigascope does: {@code len}, {@code Cnt}, {@code SUM_len}, {@code SUM_SE}, {@code Field0}. */
final class ColumnNames {
    private ColumnNames() {}

    /** The names of a select list, none twice. */
    static List<String> of(List<Query.Item> items, RowScope rows) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> aliases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        items.stream().map(Query.Item::alias).filter(Objects::nonNull).forEach(aliases::add);
        List<String> names = new ArrayList<>();
        int unnamed = 0;
        for (Query.Item item : items) {
            String base = item.alias();
            if (base == null && item.expression() instanceof Syntax.Name name) {
                // A field keeps its own capitals, however the query spells it.
                boolean field = rows.find(name) instanceof Expr.Input input
                        && input.name().equalsIgnoreCase(name.name());
                base = field ? ((Expr.Input) requireNonNull(rows.find(name))).name() : name.name();
            } else if (base == null && item.expression() instanceof Syntax.Property property) {
                base = property.name();
            } else if (base == null) {
                boolean function = item.expression() instanceof Syntax.Call call
                        && Character.isLowerCase(call.name().charAt(0));
                base = function ? of((Syntax.Call) item.expression()) : "Field" + unnamed++;
            }
            String name = base;
            for (int repeat = 1; taken.contains(name) || (repeat > 1 && aliases.contains(name)); repeat++) {
                name = base + repeat;
            }
            taken.add(name);
            names.add(name);
        }
        return names;
    }

    static String of(Syntax.Call call) {
        Syntax first = call.arguments().isEmpty() ? null : call.arguments().getFirst();
        return first instanceof Syntax.Star
                ? "Cnt"
                : call.name().toUpperCase(Locale.ROOT) + "_" + (first instanceof Syntax.Name name ? name.name() : "SE");
    }
}
