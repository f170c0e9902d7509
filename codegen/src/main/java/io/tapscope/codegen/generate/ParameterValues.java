package io.tapscope.codegen.generate;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.plan.DeclaredType;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.NamedQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The values of the parameters of all queries that have been given any. */
public final class ParameterValues {
    private final Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Gives each value to every one of these queries that declares its name. Nothing changes if any is wrong. */
    public void assign(List<NamedQuery> queries, Map<String, String> values) {
        List<Expr.Parameter> declared =
                queries.stream().flatMap(query -> query.parameters().stream()).toList();
        Map<String, String> accepted = new HashMap<>();
        values.forEach((name, value) -> {
            List<Expr.Parameter> matching = declared.stream()
                    .filter(parameter -> parameter.name().equalsIgnoreCase(name))
                    .toList();
            if (matching.isEmpty()) {
                List<String> names = declared.stream().map(Expr.Parameter::name).toList();
                throw new QueryException("no query has a parameter named " + name
                        + Suggestions.remedy(name, names, "declare it, as in PARAM { " + name + " int; }"));
            }
            for (Expr.Parameter parameter : matching) {
                parse(parameter, value);
                accepted.put(key(parameter), value);
            }
        });
        given.putAll(accepted);
    }

    Object valueOf(Expr.Parameter parameter) {
        String text = given.getOrDefault(key(parameter), parameter.defaultValue());
        if (text == null) {
            throw new QueryException("parameter $" + parameter.name() + " of " + parameter.query()
                    + " has no value; give one, as in --param " + parameter.name() + "=VALUE");
        }
        return parse(parameter, text);
    }

    private static Object parse(Expr.Parameter parameter, String text) {
        DeclaredType type = parameter.declared();
        Object value = type.parse(text);
        if (value == null) {
            String range = type.lowest() == 0 ? ", from 0 to " + type.highest() : "";
            throw new QueryException("parameter $" + parameter.name() + " is of type " + type.name() + range + ", and '"
                    + text + "' is not");
        }
        return value;
    }

    private static String key(Expr.Parameter parameter) {
        return parameter.query() + "." + parameter.name();
    }
}
