package io.tapscope.codegen.analyze;

import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.WindowTimes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a FROM clause, and the names by which a query knows their columns. */
record Relation(Plan plan, List<Binding> bindings) {
    /**
     * A name of a column.
     *
     * @param qualifiers what may stand before it; the first is unique to its source
     * @param bare whether it needs none, and is part of {@code *}
     * @param merges the two columns of a full join whose {@code coalesce} it is
     */
    record Binding(List<String> qualifiers, String name, int index, boolean bare, List<Integer> merges) {
        boolean isOf(@Nullable String qualifier) {
            return qualifier == null ? bare : qualifiers.stream().anyMatch(qualifier::equalsIgnoreCase);
        }

        Binding shifted(int offset) {
            return new Binding(
                    qualifiers,
                    name,
                    index + offset,
                    bare,
                    merges.stream().map(column -> column + offset).toList());
        }

        Binding qualifiedOnly() {
            return new Binding(qualifiers, name, index, false, merges);
        }
    }

    /** The last {@code hidden} columns get no name. */
    static Relation of(Plan plan, int hidden, Span span, String name) {
        List<Expr.Input> columns = plan.outputs();
        return new Relation(
                plan,
                columns.subList(0, columns.size() - hidden).stream()
                        .map(column -> new Binding(
                                List.of("#" + span.start(), name), column.name(), column.index(), true, List.of()))
                        .toList());
    }

    /** The stream {@code Packets}, for an expression that stands outside any query. */
    static Relation ofPackets(Span span) {
        return of(Plan.Scan.of(PacketStream.ALL.getFirst(), List.of()), PacketColumns.UNNAMED, span, "Packets");
    }

    Relation with(Plan sameColumns) {
        return new Relation(sameColumns, bindings);
    }

    Relation alias(String alias) {
        return new Relation(
                plan,
                bindings.stream()
                        .map(binding -> new Binding(
                                Exprs.concat(binding.qualifiers, List.of(alias)),
                                binding.name,
                                binding.index,
                                binding.bare,
                                binding.merges))
                        .toList());
    }

    /** A new window hides the columns of those that the source had. */
    Relation withoutWindowColumns() {
        return new Relation(
                plan,
                bindings.stream()
                        .filter(binding -> !WindowTimes.isColumn(binding.name))
                        .toList());
    }

    int width() {
        return plan.outputs().size();
    }

    /** The names of this one and then, for the columns behind them, those of another. */
    List<Binding> bindingsWith(Relation right) {
        return Exprs.concat(
                bindings,
                right.bindings.stream().map(binding -> binding.shifted(width())).toList());
    }

    /** Just the columns of {@code *}. */
    Plan visible() {
        List<Binding> shown = bindings.stream().filter(Binding::bare).toList();
        List<Expr.Input> columns = plan.outputs();
        return Plan.Project.of(
                plan,
                shown.stream().map(Binding::name).toList(),
                shown.stream().map(binding -> columns.get(binding.index)).toList());
    }
}
