package io.tapscope.codegen.generate;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.plan.Purity;
import io.tapscope.codegen.split.Operation;
import io.tapscope.registry.kernel.Condition;
import io.tapscope.registry.kernel.ConditionCode;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selector;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.plugin.ObjectGrouper;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Java source of one query as it is written, and handles on the classes that it will become. */
final class GeneratedClasses {
    private final boolean isGeneric;
    private final Map<String, ClassCache.Unit<?>> units = new LinkedHashMap<>();
    private final List<ConstantPool> pools = new ArrayList<>();
    private final List<Expr.Input> allWindows = new ArrayList<>();

    // The two halves of a split aggregation share their code, so it is compiled and optimised once.
    private final Map<Operation.Groups, Function<NodeContext, Grouper>> groupers = new HashMap<>();
    private final Map<List<Expr.Input>, Supplier<WindowCode>> bounds = new HashMap<>();
    private final Map<List<@Nullable Object>, Supplier<SelectorCode>> selectors = new HashMap<>();

    /** Code that {@code isGeneric} has no literals. It is a little slower, and serves all queries of its shape. */
    GeneratedClasses(boolean isGeneric) {
        this.isGeneric = isGeneric;
    }

    String source() {
        return ClassCache.sourceOf(List.copyOf(units.values()));
    }

    /** The handles work from now on. */
    void load(ClassCache cache, Span span) {
        cache.load(units.values(), span);
    }

    /** Throws a {@link QueryException} if a parameter has no value here, or one that it cannot run with. */
    void check(Parameters parameters) {
        for (Expr.Input window : allWindows) {
            for (Expr.Parameter scale : Orderings.scales(requireNonNull(window.ofClock()))) {
                // A negative factor would turn the order of a window around.
                if (scale.type() != Type.ULLONG
                        && ParameterValues.valueOf(scale, parameters) instanceof Number value
                        && value.doubleValue() < 0) {
                    throw new QueryException("parameter $" + scale.name() + " scales the window " + window.name()
                            + ", so it cannot be negative");
                }
            }
        }
        pools.forEach(pool -> pool.check(parameters));
    }

    /** With no {@code input} it reads packets. */
    Supplier<SelectorCode> selector(Operation.Select select, @Nullable Schema input, Schema output) {
        return selectors.computeIfAbsent(Arrays.asList(select, input, output), _ -> {
            int firstPool = pools.size();
            List<Supplier<ConditionCode>> conditions = new ArrayList<>();
            select.conditions().forEach(condition -> conditions.add(condition(condition, input)));
            ConstantPool pool = newPool();
            Supplier<Selector> selector = unit(
                    Selector.class,
                    out -> new SelectorSource(out, input, pool).projections(select, new Layout(output)));
            Set<String> parameters = new HashSet<>();
            pools.subList(firstPool, pools.size()).forEach(each -> parameters.addAll(each.parameters()));
            return () -> new SelectorCode(
                    conditions.stream().map(Supplier::get).toList(),
                    selector.get(),
                    output,
                    select.projections().size(),
                    parameters,
                    pool::bind);
        });
    }

    Supplier<ConditionCode> condition(Expr condition, @Nullable Schema input) {
        ConstantPool pool = newPool();
        Supplier<Condition> code =
                unit(Condition.class, out -> new SelectorSource(out, input, pool).condition(condition));
        boolean isPure = Purity.isPure(condition);
        return () -> new ConditionCode(code.get(), isPure, pool::bind);
    }

    /** One whose output has just the room that its values need. */
    Supplier<SelectorCode> selector(Operation.Select select, Schema input) {
        List<Column> columns = select.projections().getFirst().stream()
                .map(value -> Facts.of(value).column("value", value.type(), Ordering.NONE))
                .toList();
        return selector(select, input, new Schema(columns, 0));
    }

    Function<NodeContext, Grouper> grouper(Operation.Groups groups) {
        return groupers.computeIfAbsent(groups, _ -> {
            Supplier<Grouper> plain = plainGrouper(groups);
            List<ObjectGrouper.State> objects = groups.states().stream()
                    .filter(state -> state.merge() == Merge.OBJECT)
                    .map(state ->
                            new ObjectGrouper.State(requireNonNull(state.state().object()), state.first()))
                    .toList();
            return context -> objects.isEmpty()
                    ? plain.get()
                    : new ObjectGrouper(plain.get(), groups.schema(), objects, context.allocator());
        });
    }

    /** One that leaves the states alone that are objects. */
    Supplier<Grouper> plainGrouper(Operation.Groups groups) {
        return unit(
                Grouper.class,
                out -> new GrouperSource(out, groups.schema())
                        .write(groups.states().stream()
                                .filter(state -> state.merge() != Merge.OBJECT)
                                .toList()));
    }

    /** The clock never passes a column that has no bound. */
    Supplier<WindowCode> windows(List<Expr.Input> windows) {
        return bounds.computeIfAbsent(windows, _ -> {
            List<Expr> values = new ArrayList<>();
            List<Column> columns = new ArrayList<>();
            List<SortKey> keys = new ArrayList<>();
            for (Expr.Input window : windows) {
                allWindows.addAll(window.ofClock() == null ? List.of() : List.of(window));
                values.add(Objects.requireNonNullElse(window.ofClock(), Exprs.nullOf(window)));
                columns.add(new Column(window.name(), window.type(), true, Long.SIZE, Ordering.NONE));
                keys.add(new SortKey(window.index(), window.ordering().direction() < 0, false));
            }
            Supplier<SelectorCode> code =
                    selector(Operation.Select.of(values), WindowCode.CLOCK, new Schema(columns, 0));
            return () -> new WindowCode(keys, code.get());
        });
    }

    private ConstantPool newPool() {
        pools.add(new ConstantPool(isGeneric));
        return pools.getLast();
    }

    private <T> Supplier<T> unit(Class<T> type, Consumer<Code> writeMembers) {
        Code members = new Code(1, "v");
        writeMembers.accept(members);
        ClassCache.Unit<?> unit = units.computeIfAbsent(members.toString(), text -> new ClassCache.Unit<>(type, text));
        return () -> type.cast(unit.get());
    }
}
