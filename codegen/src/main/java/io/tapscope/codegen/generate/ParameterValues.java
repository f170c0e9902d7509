package io.tapscope.codegen.generate;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.plan.DeclaredType;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.NamedQuery;
import io.tapscope.registry.node.Parameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks the values that users give to parameters, and reads them as their types. */
public final class ParameterValues {
    private ParameterValues() {}

    public static Parameters defaults(List<NamedQuery> queries) {
        Map<String, String> values = new HashMap<>();
        for (NamedQuery query : queries) {
            for (Expr.Parameter parameter : query.parameters()) {
                if (parameter.defaultValue() != null) {
                    values.put(parameter.key(), parameter.defaultValue());
                }
            }
        }
        return new Parameters(values);
    }

    /** Gives each value to every one of these queries that declares its name. */
    public static Parameters assign(List<NamedQuery> queries, Map<String, String> values) {
        List<Expr.Parameter> declared =
                queries.stream().flatMap(query -> query.parameters().stream()).toList();
        Map<String, String> accepted = new HashMap<>();
        values.forEach((name, value) -> {
            List<Expr.Parameter> matching = declared.stream()
                    .filter(parameter -> parameter.name().equalsIgnoreCase(name))
                    .toList();
            if (matching.isEmpty()) {
                List<String> names = declared.stream().map(Expr.Parameter::name).toList();
                throw new QueryException(
                        (queries.size() == 1 ? queries.getFirst().name() + " has no" : "no query has a")
                                + " parameter named " + name
                                + Suggestions.remedy(name, names, "declare it, as in PARAM { " + name + " int; }"));
            }
            for (Expr.Parameter parameter : matching) {
                parse(parameter, value);
                accepted.put(parameter.key(), value);
            }
        });
        return new Parameters(accepted);
    }

    /** For a parameter that is not a string. */
    public static long[] lanesOf(Expr.Parameter parameter, Parameters given) {
        return ConstantPool.lanesOf(valueOf(parameter, given));
    }

    /** Of a parameter, or of a literal that is not NULL. */
    public static Object valueOf(Expr fixed, Parameters given) {
        if (!(fixed instanceof Expr.Parameter parameter)) {
            return requireNonNull(((Expr.Constant) fixed).value());
        }
        String text = given.values().get(parameter.key());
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
}
