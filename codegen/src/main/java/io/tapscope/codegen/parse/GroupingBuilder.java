package io.tapscope.codegen.parse;

import io.tapscope.codegen.parse.grammar.GsqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;

/** Builds the syntax of GROUP BY, with ROLLUP and CUBE written out as grouping sets. */
final class GroupingBuilder {
    private final ExpressionBuilder expressions;
    private final List<Query.Item> keys = new ArrayList<>();
    private final List<String> spellings = new ArrayList<>();
    private boolean hasSets;

    GroupingBuilder(ExpressionBuilder expressions) {
        this.expressions = expressions;
    }

    Grouping build(GsqlParser.SelectContext context) {
        List<Syntax> suchThat = expressions.all(context.suchThat);
        List<Syntax.Name> variables = new ArrayList<>(
                context.variables.stream().map(expressions::column).toList());
        List<List<Integer>> sets = List.of(List.of());
        for (GsqlParser.GroupItemContext item : context.groupItem()) {
            // Without a colon, the variables are the items that SUCH THAT uses as qualifiers.
            String text = item.getText();
            if (context.variables.isEmpty()
                    && suchThat.stream()
                            .anyMatch(condition -> condition.contains(part ->
                                    part instanceof Syntax.Name name && text.equalsIgnoreCase(name.qualifier())))) {
                variables.add(new Syntax.Name(expressions.span(item), null, text));
            } else {
                sets = product(sets, setsOf(item), item);
            }
        }
        if (variables.isEmpty() && !suchThat.isEmpty()) {
            throw new QueryException(
                    suchThat.getFirst().span(),
                    "SUCH THAT needs variables, as in GROUP BY tb : X SUCH THAT X.time/60 = tb - 1");
        }
        return new Grouping(
                keys,
                hasSets ? sets : List.of(),
                variables,
                suchThat,
                expressions.all(context.supergroup),
                expressions.optional(context.cleaningWhen),
                expressions.optional(context.cleaningBy),
                expressions.optional(context.closingWhen));
    }

    private List<List<Integer>> setsOf(GsqlParser.GroupItemContext item) {
        if (item.arguments() != null) {
            Syntax alternatives = new Syntax.Call(
                    expressions.span(item),
                    Grouping.ALTERNATIVES,
                    expressions.all(item.arguments().expression()),
                    false,
                    null);
            return List.of(List.of(add(new Query.Item(alternatives, ExpressionBuilder.name(item.name())), item)));
        }
        List<List<Integer>> parts = item.keys().stream().map(this::indexesOf).toList();
        List<List<Integer>> sets = new ArrayList<>();
        if (item.ROLLUP() != null) {
            for (int kept = parts.size(); kept >= 0; kept--) {
                sets.add(parts.subList(0, kept).stream().flatMap(List::stream).toList());
            }
        } else if (item.CUBE() != null) {
            sets.add(List.of());
            for (List<Integer> part : parts) {
                sets = product(sets, List.of(part, List.of()), item);
            }
        } else if (parts.isEmpty()) {
            for (GsqlParser.GroupItemContext member : item.groupItem()) {
                sets.addAll(setsOf(member));
            }
        } else {
            hasSets |= parts.getFirst().isEmpty();
            return parts;
        }
        hasSets = true;
        return sets;
    }

    private List<Integer> indexesOf(GsqlParser.KeysContext context) {
        List<Integer> indexes = new ArrayList<>();
        for (GsqlParser.KeyContext key : context.key()) {
            String alias = key.name() == null ? null : ExpressionBuilder.name(key.name());
            indexes.add(add(new Query.Item(expressions.build(key.expression()), alias), key));
        }
        return indexes;
    }

    private int add(Query.Item key, ParserRuleContext context) {
        if (!spellings.contains(context.getText())) {
            spellings.add(context.getText());
            keys.add(key);
        }
        return spellings.indexOf(context.getText());
    }

    private List<List<Integer>> product(List<List<Integer>> left, List<List<Integer>> right, ParserRuleContext item) {
        if ((long) left.size() * right.size() > QueryLimits.MAX_GROUPING_SETS) {
            throw new QueryException(
                    expressions.span(item), "a query has at most " + QueryLimits.MAX_GROUPING_SETS + " grouping sets");
        }
        List<List<Integer>> sets = new ArrayList<>();
        for (List<Integer> first : left) {
            right.forEach(second ->
                    sets.add(Stream.concat(first.stream(), second.stream()).toList()));
        }
        return sets;
    }
}
