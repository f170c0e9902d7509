package io.tapscope.codegen.analyze;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.Source;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.WindowTimes;
import io.tapscope.highlevel.window.Hop;
import io.tapscope.highlevel.window.StreamKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Time windows that all have one slide. Each is a stream of its rows, window by window, so joins and groupings are the
 * ordinary ones, with the window's end as a further key. The first window has the columns that say when, for all.
 */
final class TimeWindows implements FromWindows {
    private final Query query;
    private final List<Source.Windowed> windows;
    private final boolean paned;
    private final List<Syntax.Name> impliedKeys = new ArrayList<>();
    private @Nullable Expr endOfClock;

    TimeWindows(Query query, List<Source.Windowed> windows, Definitions definitions) {
        this.query = query;
        this.windows = windows;
        paned = definitions.cutsPanes();
    }

    @Override
    public Relation apply(Source.Windowed window, Relation source) {
        SourceTime time =
                SourceTime.candidates(source).stream().findFirst().orElseThrow(() -> SourceTime.missing(window.span()));
        Plan.Slide slide = Plan.Slide.of(
                source.plan(), time.seconds(), new Hop(window.rangeSeconds(), window.slideSeconds()), paned);
        List<Relation.Binding> bindings =
                new ArrayList<>(source.withoutWindowColumns().bindings());
        if (!window.equals(windows.getFirst())) {
            return new Relation(slide, bindings);
        }
        endOfClock = slide.end().ofClock();
        List<Expr> values = new ArrayList<>(slide.outputs());
        List<String> names =
                new ArrayList<>(slide.outputs().stream().map(Expr.Input::name).toList());
        for (Source.Windowed each : windows) {
            int start = Exprs.findOrAdd(values, WindowTimes.minus(slide.end(), each.rangeSeconds()));
            names.addAll(start == names.size() ? List.of(WindowTimes.START) : List.of());
            boolean isFirst = each.equals(window);
            List<String> qualifiers =
                    isFirst ? source.bindings().getFirst().qualifiers() : FromWindows.qualifiersOf(each);
            bindings.add(new Relation.Binding(qualifiers, WindowTimes.START, start, isFirst, List.of()));
            bindings.add(new Relation.Binding(
                    qualifiers, WindowTimes.END, slide.end().index(), isFirst, List.of()));
            impliedKeys.add(new Syntax.Name(window.span(), qualifiers.getFirst(), WindowTimes.END));
            impliedKeys.add(new Syntax.Name(window.span(), qualifiers.getFirst(), WindowTimes.START));
        }
        return new Relation(Plan.Project.of(slide, names, values), bindings);
    }

    @Override
    public List<Expr> joinConditions(List<Expr.Input> left, Plan right) {
        return right instanceof Plan.Slide slide
                ? List.of(Expr.Special.of(
                        Operator.EQUAL,
                        endAmong(left),
                        slide.end().at(left.size() + slide.end().index())))
                : List.of();
    }

    @Override
    public List<Syntax.Name> impliedKeys() {
        return impliedKeys;
    }

    @Override
    public Plan finish(Results results) {
        Query.Streaming streaming = query.streaming();
        Expr.Input end = endAmong(results.input().outputs());
        if (streaming == null || streaming.kind() == StreamKind.RSTREAM) {
            return results.over(results.input(), results.names(), Exprs.concat(results.values(), List.of(end)))
                    .distinct()
                    .sorted();
        }
        results.requireSortedBySelected(streaming.kind());
        Results ended = results.over(
                        results.input(),
                        Exprs.concat(results.names(), List.of(WindowTimes.END)),
                        Exprs.concat(results.values(), List.of(end)))
                .distinct();
        Plan relation =
                query.limit() < 0 ? Plan.Project.of(ended.input(), ended.names(), ended.values()) : ended.sorted();
        List<Expr.Input> columns = relation.outputs();
        List<Expr> kept = new ArrayList<>(List.of(columns.getLast()));
        IntStream.range(0, results.values().size())
                .filter(i -> !isOfWindow(results.values().get(i)))
                .forEach(i -> kept.add(columns.get(i)));
        Plan changes = new Plan.Difference(
                Plan.Project.of(relation, kept),
                streaming.kind(),
                windows.getFirst().slideSeconds(),
                results.maxSlots());
        List<Expr> values = IntStream.range(0, results.values().size())
                .mapToObj(i -> isOfWindow(results.values().get(i))
                        ? withEnd(results.values().get(i), changes.outputs().getFirst())
                        : changes.outputs().get(kept.indexOf(columns.get(i))))
                .toList();
        return results.over(changes, results.names(), values).ordered();
    }

    private Expr.Input endAmong(List<Expr.Input> columns) {
        return columns.stream()
                .filter(column -> column.isWindow() && Objects.equals(column.ofClock(), endOfClock))
                .findFirst()
                .orElseThrow();
    }

    /** Whether a value follows from the window alone. */
    private static boolean isOfWindow(Expr value) {
        return Exprs.parts(value).stream().allMatch(part -> !(part instanceof Expr.Input column) || column.isWindow());
    }

    /** The bound of a window's column is that column's value, as a function of the bound of the end. */
    private Expr withEnd(Expr value, Expr end) {
        return Exprs.replaceLeaves(
                value,
                leaf -> leaf instanceof Expr.Input column
                        ? Exprs.replace(requireNonNull(column.ofClock()), requireNonNull(endOfClock), end)
                        : leaf);
    }
}
