package io.tapscope.codegen.analyze;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.decode.PacketRecord;
import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.library.Extensions;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.WindowTimes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The scope of single input rows: group variables first, then the input's columns, then aliases of the select list. */
final class RowScope implements Scope {
    private final List<Query.Item> select;
    private final List<Expr.Input> columns;
    private final List<Relation.Binding> bindings;
    private final ExpressionAnalyzer expressions;
    private final Map<String, Expr> groupVariables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Aliases aliases;
    private final Extensions extensions;
    private @Nullable Scope supergroup;
    private FromWindows windows = new FromWindows.None();

    RowScope(List<Query.Item> select, Relation relation, Definitions definitions) {
        this(select, relation.plan().outputs(), relation.bindings(), definitions);
    }

    RowScope(
            List<Query.Item> select,
            List<Expr.Input> columns,
            List<Relation.Binding> bindings,
            Definitions definitions) {
        this.select = select;
        this.columns = columns;
        this.bindings = bindings;
        expressions = new ExpressionAnalyzer(this, definitions);
        aliases = new Aliases(select);
        extensions = definitions.surroundings().extensions();
    }

    /** Lets names stand for the time of a step. */
    void tellTimeBy(FromWindows fromWindows) {
        windows = fromWindows;
    }

    /** Lets WHERE use superaggregates. */
    void sampleIn(Scope groups) {
        supergroup = groups;
    }

    /** A full join has a column for the coalesce of two that it compares, which keeps their order. */
    @Override
    public @Nullable Expr precomputed(Syntax.Call call) {
        if (!call.name().equals("coalesce") || call.arguments().size() != 2) {
            return null;
        }
        Set<Integer> merged = new HashSet<>();
        for (Syntax argument : call.arguments()) {
            merged.add(
                    argument instanceof Syntax.Name name && find(name) instanceof Expr.Input column
                            ? column.index()
                            : -1);
        }
        return bindings.stream()
                .filter(binding -> merged.equals(Set.copyOf(binding.merges())))
                .findFirst()
                .map(binding -> columns.get(binding.index()))
                .orElse(null);
    }

    ExpressionAnalyzer expressions() {
        return expressions;
    }

    void addGroupVariable(String name, Expr value, Span span) {
        if (groupVariables.put(name, value) != null) {
            throw new QueryException(span, "there is another group variable named " + name);
        }
    }

    @Override
    public Expr column(Syntax.Name name) {
        Expr value = find(name);
        boolean isPacket = name.name().equalsIgnoreCase(PacketRecord.NAME);
        // In first(packet) AS packet, the alias cannot be meant.
        value = value != null || (isPacket && isAliasOfAggregate(name)) ? value : aliases.expand(name, expressions);
        value = value != null || !isPacket ? value : wholePacket(name);
        if (value != null) {
            return value;
        }
        List<String> known = new ArrayList<>(groupVariables.keySet());
        List<String> own = bindings.stream()
                .filter(binding -> binding.isOf(name.qualifier()))
                .map(Relation.Binding::name)
                .distinct()
                .toList();
        known.addAll(own);
        select.stream().map(Query.Item::alias).filter(Objects::nonNull).forEach(known::add);
        known.removeIf(name.name()::equalsIgnoreCase);
        if (WindowTimes.isColumn(name.name())) {
            throw new QueryException(
                    name.span(),
                    name.name()
                            + " comes with a window in FROM, such as [RANGE 60 SECONDS]; a join needs no condition on"
                            + " it");
        }
        String advice = name.span().text().endsWith("\"")
                ? "a string goes in single quotes"
                : own.size() > 12 && own.contains("caplen")
                        ? "'tapscope fields' lists the fields of packets"
                        : "the columns are " + String.join(", ", own);
        // Wireshark's ip.src is srcIP here.
        boolean reversed = name.qualifier() != null && Suggestions.closest(name.name(), known) == null;
        String meant = reversed ? name.name() + name.qualifier() : name.name();
        throw new QueryException(
                name.span(), "unknown column '" + name.name() + "'" + Suggestions.remedy(meant, known, advice));
    }

    @Override
    public Expr aggregate(Syntax.Call call) {
        if (supergroup != null && call.name().endsWith("$")) {
            return supergroup.aggregate(call);
        }
        throw new QueryException(
                call.span(),
                "an aggregate cannot stand in WHERE, GROUP BY or another aggregate; use HAVING, or a subquery");
    }

    /** A group variable or input column; null if there is none of this name. */
    @Nullable
    Expr find(Syntax.Name name) {
        String qualifier = name.qualifier();
        if (qualifier == null && groupVariables.containsKey(name.name())) {
            return groupVariables.get(name.name());
        }
        requireKnown(qualifier, name.span());
        for (String spelling : List.of(name.name(), Fields.resolveAlias(name.name()))) {
            List<Relation.Binding> found = bindings.stream()
                    .filter(binding -> binding.name().equalsIgnoreCase(spelling) && binding.isOf(qualifier))
                    .toList();
            // An alias counts for more than the name of a stream that has another.
            List<Relation.Binding> called = found.stream()
                    .filter(binding -> binding.qualifiers().getLast().equalsIgnoreCase(qualifier))
                    .toList();
            found = called.isEmpty() ? found : called;
            if (found.size() > 1) {
                Set<String> choices = new LinkedHashSet<>();
                found.forEach(binding -> choices.add(binding.qualifiers().getLast() + "." + binding.name()));
                boolean distinct = choices.size() == found.size();
                choices.removeIf(choice -> choice.startsWith("#"));
                throw new QueryException(
                        name.span(),
                        name.name() + " is in several inputs; "
                                + (distinct ? "write " + String.join(" or ", choices) : "give each its own alias"));
            }
            if (!found.isEmpty()) {
                return columns.get(found.getFirst().index());
            }
        }
        return windows.timeOfStep(name);
    }

    /** The names that {@code *} stands for. */
    List<Syntax.Name> expand(Syntax.Star star) {
        requireKnown(star.qualifier(), star.span());
        return bindings.stream()
                .filter(binding -> binding.isOf(star.qualifier()))
                .map(binding ->
                        new Syntax.Name(star.span(), binding.qualifiers().getFirst(), binding.name()))
                .toList();
    }

    private boolean isAliasOfAggregate(Syntax.Name name) {
        int index = Aliases.indexOf(select, name);
        return index >= 0 && GroupScope.hasAggregate(select.get(index).expression(), extensions);
    }

    /** It has no binding, so that it is in no {@code *}, and follows the last field of a stream of packets. */
    private Expr wholePacket(Syntax.Name name) {
        List<Expr.Input> found = bindings.stream()
                .filter(binding -> binding.isOf(name.qualifier()) && binding.index() + 1 < columns.size())
                .map(binding -> columns.get(binding.index() + 1))
                .filter(column -> column.name().equals(PacketColumns.WHOLE.name()))
                .toList();
        if (found.size() != 1) {
            throw new QueryException(
                    name.span(),
                    found.isEmpty()
                            ? "only a stream of packets, such as TCP, has the column packet; select it there"
                            : "packet is in several inputs; put the name of one before it");
        }
        return found.getFirst();
    }

    private void requireKnown(@Nullable String qualifier, Span span) {
        if (qualifier != null && bindings.stream().noneMatch(binding -> binding.isOf(qualifier))) {
            String known = bindings.stream()
                    .map(binding -> binding.qualifiers().getLast())
                    .filter(source -> !source.startsWith("#"))
                    .distinct()
                    .collect(joining(", "));
            throw new QueryException(span, "unknown stream '" + qualifier + "'; this query reads " + known);
        }
    }
}
