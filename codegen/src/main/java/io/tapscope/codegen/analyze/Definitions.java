package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.Literals;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.DeclaredType;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** What a statement's DEFINE and PARAM blocks say, and what is defined around it. */
final class Definitions {
    /**
     * Gigascope's hints about tables and flushing. They are accepted, and of those only the table size has any effect
     * here.
     */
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
            "reusable",
            "algorithm",
            "num_bloom",
            "bloom_size",
            "filename",
            "refresh_interval",
            "empty_windows",
            "slices",
            "memory",
            "priority",
            "shed",
            "shed_where",
            "routing",
            "sink");

    private final Statement statement;
    private final Surroundings surroundings;
    private final String query;
    private final Map<String, Expr.Parameter> parameters;

    /** The queries of the library that are being read. */
    private final List<String> underWay;

    private final Map<String, Plan> read;

    Definitions(String query, Statement statement, Surroundings surroundings) {
        this(
                query,
                statement,
                surroundings,
                new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
                new ArrayList<>(),
                new HashMap<>());
    }

    private Definitions(
            String query,
            Statement statement,
            Surroundings surroundings,
            Map<String, Expr.Parameter> parameters,
            List<String> underWay,
            Map<String, Plan> read) {
        this.query = query;
        this.statement = statement;
        this.surroundings = surroundings;
        this.parameters = parameters;
        this.underWay = underWay;
        this.read = read;
        statement.options().forEach(this::checkKnown);
        Set<String> own = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Statement.Declaration declaration : statement.parameters()) {
            DeclaredType type = DeclaredType.named(declaration.type(), declaration.span());
            String value = declaration.defaultValue();
            if (value != null && type.parse(value) == null) {
                throw new QueryException(declaration.span(), "'" + value + "' is not a value of type " + type.name());
            }
            Expr.Parameter earlier = parameters.putIfAbsent(
                    declaration.name(), new Expr.Parameter(query, declaration.name(), type, value));
            if (!own.add(declaration.name()) || (earlier != null && earlier.type() != type.type())) {
                throw new QueryException(declaration.span(), "$" + declaration.name() + " is declared twice");
            }
        }
    }

    /** Analyzes a statement of the library, once. It has its own options, and shares the parameters. */
    Plan inside(String key, Statement other, Span span, Function<Definitions, Plan> analysis) {
        if (isInside(key) || underWay.size() > QueryLimits.MAX_DEPTH) {
            throw new QueryException(span, "queries of the library cannot read in a circle");
        }
        if (!read.containsKey(key)) {
            underWay.add(key);
            read.put(key, analysis.apply(new Definitions(query, other, surroundings, parameters, underWay, read)));
            underWay.removeLast();
        }
        return requireNonNull(read.get(key));
    }

    boolean isInside(String key) {
        return underWay.contains(key);
    }

    /** Whether this is the statement's own SELECT, and it is to give a row for a window that has none. */
    boolean emitsEmptyWindows(Query select) {
        Statement.Option option = statement.option("empty_windows");
        if (option != null && !option.value().matches("(?i)true|false|yes|no|1|0")) {
            throw new QueryException(option.span(), "empty_windows is true or false");
        }
        return option != null && option.value().matches("(?i)true|yes|1") && select.equals(statement.query());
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

    boolean cutsPanes() {
        Statement.Option option = statement.option("slices");
        if (option != null && !option.value().matches("(?i)paired|paned")) {
            throw new QueryException(option.span(), "slices is paired or paned");
        }
        return option != null && option.value().equalsIgnoreCase("paned");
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
