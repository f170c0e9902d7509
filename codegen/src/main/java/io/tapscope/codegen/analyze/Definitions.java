package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Literals;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.DeclaredType;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What a statement's DEFINE and PARAM blocks say, and what is defined around it. */
final class Definitions {
    /** Gigascope's hints about tables and flushing. They are accepted, and only the table size has any effect here. */
    private static final List<String> OPTIONS = List.of(
            "query_name",
            "aggregate_slots",
            "comment",
            "title",
            "namespace",
            "slow_flush",
            "real_time",
            "select_lfta",
            "no_temporal_aggr",
            "max_lfta_disorder",
            "max_hfta_disorder",
            "reusable");

    private final Statement statement;
    private final Surroundings surroundings;
    private final Map<String, Expr.Parameter> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Definitions(String query, Statement statement, Surroundings surroundings) {
        this.surroundings = surroundings;
        this.statement = statement;
        statement.options().forEach(this::checkKnown);
        for (Statement.Declaration declaration : statement.parameters()) {
            DeclaredType type = DeclaredType.named(declaration.type(), declaration.span());
            String value = declaration.defaultValue();
            if (value != null && type.parse(value) == null) {
                throw new QueryException(declaration.span(), "'" + value + "' is not a value of type " + type.name());
            }
            if (parameters.put(declaration.name(), new Expr.Parameter(query, declaration.name(), type, value))
                    != null) {
                throw new QueryException(declaration.span(), "$" + declaration.name() + " is declared twice");
            }
        }
    }

    Surroundings surroundings() {
        return surroundings;
    }

    List<Expr.Parameter> parameters() {
        return List.copyOf(parameters.values());
    }

    Expr parameter(Syntax.Parameter use) {
        Expr.Parameter parameter = parameters.get(use.name());
        if (parameter == null) {
            String advice = "declare it before the query, as in PARAM { " + use.name() + " int; }";
            throw new QueryException(
                    use.span(),
                    "unknown parameter $" + use.name() + Suggestions.remedy(use.name(), parameters.keySet(), advice));
        }
        return parameter;
    }

    Expr option(Syntax.Option use) {
        Statement.Option option = statement.option(use.name());
        if (option == null) {
            throw new QueryException(use.span(), "there is no option " + use.name() + " in this query's DEFINE block");
        }
        return new Expr.Constant(Type.STRING, Literals.bytesOf(option.value()));
    }

    int maxSlots() {
        Statement.Option option = statement.option("aggregate_slots");
        if (option != null && !option.value().matches("0*[1-9][0-9]{0,8}")) {
            throw new QueryException(option.span(), "aggregate_slots is a number from 1 to 999999999");
        }
        return option == null ? Integer.MAX_VALUE : Integer.parseInt(option.value());
    }

    /** An option of the user's own is there to be read as {@code #name}; any other is a slip. */
    private void checkKnown(Statement.Option option) {
        String name = option.name().toLowerCase(Locale.ROOT);
        if (!OPTIONS.contains(name)
                && !statement.span().text().toLowerCase(Locale.ROOT).contains("#" + name)) {
            String advice = "remove it, or read it as #" + option.name();
            throw new QueryException(
                    option.span(), "unknown option " + option.name() + Suggestions.remedy(name, OPTIONS, advice));
        }
    }
}
