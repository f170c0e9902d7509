package io.tapscope.codegen.generate;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.Orderings;
import io.tapscope.codegen.split.Operation;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.Selector;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.plugin.ObjectGrouper;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Java source of one query as it is written, and handles on the classes that it will become. */
final class GeneratedClasses {
    private final Code source = new Code(0, "v");
    private final List<ConstantPool> pools = new ArrayList<>();
    private final List<Expr.Input> allWindows = new ArrayList<>();

    // The two halves of a split aggregation share their code, so it is compiled and optimised once.
    private final Map<Operation.Groups, Function<NodeContext, Grouper>> groupers = new HashMap<>();
    private final Map<List<Expr.Input>, Supplier<WindowCode>> bounds = new HashMap<>();
    private final Map<List<@Nullable Object>, Supplier<SelectorCode>> selectors = new HashMap<>();
    private int count;
    private volatile @Nullable ClassLoader loader;

    String source() {
        return source.toString();
    }

    /** The handles work from now on. */
    void loadFrom(ClassLoader compiled) {
        loader = compiled;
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
            String name = newClass("Selector");
            ConstantPool pool = new ConstantPool();
            pools.add(pool);
            new SelectorSource(source, input, output, pool).write(name, select);
            return () -> new SelectorCode(
                    instantiate(name, Selector.class),
                    output,
                    select.projections().size(),
                    pool.parameters(),
                    pool::bind);
        });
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
            String name = newClass("Grouper");
            new GrouperSource(source, groups.schema())
                    .write(
                            name,
                            groups.states().stream()
                                    .filter(state -> state.merge() != Merge.OBJECT)
                                    .toList());
            List<ObjectGrouper.State> objects = groups.states().stream()
                    .filter(state -> state.merge() == Merge.OBJECT)
                    .map(state ->
                            new ObjectGrouper.State(requireNonNull(state.state().object()), state.first()))
                    .toList();
            return context -> objects.isEmpty()
                    ? instantiate(name, Grouper.class)
                    : new ObjectGrouper(
                            instantiate(name, Grouper.class), groups.schema(), objects, context.allocator());
        });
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

    private String newClass(String kind) {
        source.line("");
        return kind + ++count;
    }

    private <T> T instantiate(String className, Class<T> type) {
        try {
            return requireNonNull(loader)
                    .loadClass(className)
                    .asSubclass(type)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot load the generated " + className, failure);
        }
    }
}
