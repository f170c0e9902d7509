package io.tapscope.codegen.analyze;

import io.tapscope.codegen.library.Extensions;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.AggregateCall;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.highlevel.synopsis.Listing;
import io.tapscope.highlevel.synopsis.ListingNode;
import io.tapscope.highlevel.synopsis.Synopses;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The synopsis in a select list that gives several rows for each group, if there is one, and the step that unfolds it.
 */
final class Listings {
    /** A call that stands for one of its columns, with the synopsis and the column's number as arguments. */
    static final String COLUMN = "Listed";

    /** Until the plan is made, its columns have indexes from here on. */
    private static final int FIRST_COLUMN = 1 << 21;

    private @Nullable Found found;

    /** The {@code state} is the group's column that has the saved synopsis. */
    private record Found(AggregateCall.Custom call, Expr.Input state) {}

    /** The query with the columns of such a synopsis in its place. */
    static Query writtenOut(Query query, Extensions extensions) {
        List<Query.Item> items = new ArrayList<>();
        boolean hasOne = false;
        for (Query.Item item : query.select()) {
            Listing listing = item.expression() instanceof Syntax.Call call ? listingOf(call, extensions) : null;
            if (listing == null) {
                items.add(item);
                continue;
            }
            Syntax.Call call = (Syntax.Call) item.expression();
            if (hasOne) {
                throw new QueryException(
                        call.span(),
                        "only one aggregate of a query can give several rows; make this a query of its own");
            }
            hasOne = true;
            for (int i = 0; i < listing.columns().size(); i++) {
                Syntax number = new Syntax.Literal(call.span(), Type.INT, (long) i);
                String name = listing.columns().get(i).name();
                items.add(new Query.Item(
                        Syntax.Call.of(call.span(), COLUMN, call, number),
                        i == 0 ? firstName(item, call, name) : name));
            }
        }
        return hasOne ? query.selecting(items) : query;
    }

    static void refuse(Syntax.Call call, Extensions extensions) {
        if (listingOf(call, extensions) != null) {
            throw new QueryException(
                    call.span(),
                    call.name()
                            + " gives several rows, so it stands on its own in the select list; use its columns by"
                            + " name");
        }
    }

    static boolean isReadBy(Expr value) {
        return Exprs.parts(value).stream().anyMatch(Listings::isListed);
    }

    boolean isEmpty() {
        return found == null;
    }

    Expr column(AggregateCall.Custom call, Expr.Input state, int number) {
        found = new Found(call, state);
        Column column = ((Listing) call.aggregate().empty().get()).columns().get(number);
        return new Expr.Input(FIRST_COLUMN + number, column, null, false);
    }

    /** Unfolds the groups, keeps the rows that meet the conditions, and rewrites the {@code values} to match. */
    Plan addTo(Plan groups, List<Expr> conditions, List<Expr> values) {
        if (found == null) {
            return groups;
        }
        Plan input = Plan.Project.of(
                groups,
                Exprs.concat(groups.outputs(), Exprs.concat(List.of(found.state), found.call.resultArguments())));
        var operator = new ListingNode.Operator(found.call.aggregate());
        List<Column> columns =
                operator.output(Exprs.schemaOf(input.outputs(), 0), List.of()).columns();
        List<Expr.Input> outputs = new ArrayList<>();
        for (Expr.Input given : input.outputs()) {
            outputs.add(new Expr.Input(
                    given.index(),
                    given.column().with(given.ordering().withStrict(false)),
                    given.ofClock(),
                    given.isWindow()));
        }
        int width = outputs.size();
        columns.subList(width, columns.size())
                .forEach(column -> outputs.add(new Expr.Input(outputs.size(), column, null, false)));
        UnaryOperator<Expr> bind = value -> Exprs.replaceLeaves(
                value,
                leaf -> leaf instanceof Expr.Input column
                        ? outputs.get(isListed(column) ? width + column.index() - FIRST_COLUMN : column.index())
                        : leaf);
        values.replaceAll(bind);
        return Plan.Filter.of(
                new Plan.Apply(input, operator, List.of(), outputs),
                PartialCalls.with(conditions.stream().map(bind).toList(), values));
    }

    private static boolean isListed(Expr part) {
        return part instanceof Expr.Input column && column.index() / FIRST_COLUMN == 1;
    }

    private static String firstName(Query.Item item, Syntax.Call call, String own) {
        if (item.alias() != null) {
            return item.alias();
        }
        return own.equals(Listing.VALUE) && call.arguments().getFirst() instanceof Syntax.Name name ? name.name() : own;
    }

    private static @Nullable Listing listingOf(Syntax.Call call, Extensions extensions) {
        return Synopses.USAGES.containsKey(call.name())
                        && !call.arguments().isEmpty()
                        && extensions.aggregates(call.name()).getFirst().empty().get() instanceof Listing listing
                ? listing
                : null;
    }
}
