package io.tapscope.codegen.generate;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.share.Family;
import io.tapscope.codegen.share.SharingPlan;
import io.tapscope.lowlevel.shared.Outcomes;
import io.tapscope.lowlevel.shared.SharedCode;
import io.tapscope.registry.kernel.ConditionCode;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.node.Parameters;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles what low-level nodes share, for the present values of their parameters. */
public final class SharedSource {
    private final GeneratedClasses classes = new GeneratedClasses(true);
    private final Map<List<Expr>, Integer> kindsOfWindow = new HashMap<>();
    private final IntFunction<WindowCode> windows;

    /** The rows of a family, with their code once it is loaded. */
    private record Table(Set<Expr> keys, ShardRows rows, Supplier<SharedCode.Shards> code) {}

    private SharedSource(IntFunction<WindowCode> windows) {
        this.windows = windows;
    }

    /** The {@code queries} are those of the plan's nodes, one for each. */
    public static SharedCode compile(SharingPlan plan, List<CompiledQuery> queries, Parameters parameters) {
        SharedSource source = new SharedSource(
                place -> queries.get(place).windowsOf(plan.nodes().get(place).node()));
        int words = Math.ceilDiv(plan.predicates(), Long.SIZE);
        List<Supplier<SharedCode.Test>> tests = new ArrayList<>();
        for (Map.Entry<Expr, BitSet> test : plan.tested()) {
            Supplier<ConditionCode> code = source.classes.condition(test.getKey(), null);
            tests.add(() -> new SharedCode.Test(code.get(), test.getValue()));
        }
        List<Supplier<SharedCode.Family>> families = plan.families().stream()
                .map(family -> source.family(family, null))
                .toList();
        queries.getFirst().load(source.classes);
        List<Outcomes> indexes = FieldIndexes.of(plan.indexed(), words, parameters);
        return new SharedCode(plan.predicates(), indexes, all(tests), plan.members(), all(families));
    }

    /** A part with the keys of its whole has the same rows too. */
    private Supplier<SharedCode.Family> family(Family family, @Nullable Table whole) {
        Table table = whole != null && whole.keys.equals(family.keys()) ? whole : table(family);
        List<Supplier<SharedCode.Family>> parts =
                family.parts().stream().map(part -> family(part, table)).toList();
        List<SharedCode.Recipient> recipients = family.members().stream()
                .map(member -> new SharedCode.Recipient(
                        member.place(),
                        member.grouping().groups().schema(),
                        table.rows.sourcesOf(member.grouping()),
                        windows.apply(member.place()),
                        kindsOfWindow.computeIfAbsent(member.grouping().windows(), _ -> kindsOfWindow.size())))
                .toList();
        return () -> new SharedCode.Family(table.code.get(), recipients, all(parts));
    }

    private Table table(Family family) {
        ShardRows rows = new ShardRows(family);
        Supplier<SelectorCode> selector =
                classes.selector(rows.select(), null, rows.groups().schema());
        Supplier<Grouper> grouper = classes.plainGrouper(rows.groups());
        return new Table(family.keys(), rows, () -> new SharedCode.Shards(selector.get(), grouper.get(), rows.words));
    }

    private static <T> List<T> all(List<Supplier<T>> handles) {
        return handles.stream().map(Supplier::get).toList();
    }
}
