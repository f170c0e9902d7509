package io.tapscope.codegen.analyze;

import io.tapscope.codegen.parse.Grouping;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Source;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Lineage;
import io.tapscope.codegen.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The windows in the FROM clause of one SELECT, of which there may be none. */
sealed interface FromWindows permits FromWindows.None, TimeWindows, SteppingWindows {
    /** Refuses the clauses that do not go with windows. */
    static FromWindows of(Query query, Definitions definitions) {
        List<Source.Windowed> windows = sourcesOf(query.from()).stream()
                .filter(Source.Windowed.class::isInstance)
                .map(Source.Windowed.class::cast)
                .toList();
        Query.Streaming streaming = query.streaming();
        if (windows.isEmpty() && streaming != null) {
            throw new QueryException(
                    streaming.span(),
                    streaming.kind() + " needs a window in its own FROM clause, as in FROM TCP [ROWS 100]");
        }
        if (windows.isEmpty()) {
            return new None();
        }
        String clause = foreignClause(query, definitions);
        if (clause != null) {
            throw new QueryException(
                    windows.getFirst().span(),
                    "one query cannot have both a window in FROM and " + clause + "; do one of them in a subquery");
        }
        if (query.from() instanceof Source.KindFirst join) {
            throw new QueryException(join.span(), "between windows, write this join as JOIN ... ON");
        }
        boolean haveOneSlide = windows.stream()
                .allMatch(window -> window.rangeSeconds() > 0
                        && window.slideSeconds() == windows.getFirst().slideSeconds());
        return haveOneSlide && followsFirstWindow(query.from())
                ? new TimeWindows(query, windows, definitions)
                : new SteppingWindows(query, windows, definitions);
    }

    /** What may stand before a column of a window, as in a {@link Relation.Binding}. */
    static List<String> qualifiersOf(Source.Windowed window) {
        String own = "#" + window.span().start();
        return switch (window.source()) {
            case Source.Aliased aliased -> List.of(own, aliased.alias());
            case Source.Named named -> List.of(own, named.name());
            default -> List.of(own);
        };
    }

    /** The rows of a source that has this window. */
    Relation apply(Source.Windowed window, Relation source);

    /** What a join of these two needs besides its own conditions, over the left columns and then the right ones. */
    default List<Expr> joinConditions(List<Expr.Input> left, Plan right) {
        return List.of();
    }

    /** Refuses a source without a window that cannot be joined to these. */
    default void admit(Source source, Relation relation) {
        if (!(source instanceof Source.Windowed) && !Lineage.isSelectionOfTable(relation.plan())) {
            throw new QueryException(
                    source.span(),
                    "a stream that is joined to a window needs one too, such as [NOW] or [RANGE 60 SECONDS]");
        }
    }

    /** What is grouped by, whether or not GROUP BY says so. */
    default List<Syntax.Name> impliedKeys() {
        return List.of();
    }

    /** The value of a name that stands for the time of a step, and not for a column of the rows; otherwise null. */
    default @Nullable Expr timeOfStep(Syntax.Name name) {
        return null;
    }

    /** Refuses conditions on rows that read the time of a step. */
    default List<Expr> checked(List<Expr> conditions) {
        return conditions;
    }

    /** The plan of the whole query. */
    Plan finish(Results results);

    /** A FROM clause of plain streams and tables. */
    record None() implements FromWindows {
        @Override
        public Relation apply(Source.Windowed window, Relation source) {
            throw new IllegalArgumentException("this FROM clause has no window");
        }

        @Override
        public void admit(Source source, Relation relation) {}

        @Override
        public Plan finish(Results results) {
            return results.distinct().sorted();
        }
    }

    /** Whether every row of a join has a row of its first window. */
    private static boolean followsFirstWindow(Source from) {
        return !(from instanceof Source.Join join)
                || (followsFirstWindow(join.left())
                        && switch (join.type()) {
                            case INNER -> true;
                            case LEFT, SEMI, ANTI ->
                                sourcesOf(join.left()).stream().anyMatch(Source.Windowed.class::isInstance);
                            case RIGHT, FULL -> false;
                        });
    }

    private static List<Source> sourcesOf(Source from) {
        return switch (from) {
            case Source.Join join -> Exprs.concat(sourcesOf(join.left()), List.of(join.right()));
            case Source.KindFirst join -> List.of(join.left(), join.right());
            default -> List.of(from);
        };
    }

    private static @Nullable String foreignClause(Query query, Definitions definitions) {
        Grouping grouping = query.grouping();
        if (grouping.keys().stream().anyMatch(GroupKeys::isSession)) {
            return "SESSION";
        }
        if (!grouping.suchThat().isEmpty() || grouping.closingWhen() != null) {
            return grouping.closingWhen() == null ? "SUCH THAT" : "CLOSING_WHEN";
        }
        return Sampling.isUsedBy(query) ? "sampling" : definitions.emitsEmptyWindows(query) ? "empty_windows" : null;
    }
}
