package io.tapscope.codegen.plan;

import io.tapscope.registry.kernel.PerBatch;
import java.util.List;

/** What the relation of {@link Plan.Updates} is made of: windows and tables, and steps over them. */
public final class Relations {
    private Relations() {}

    /** Each step after its inputs, down to the windows and tables. */
    public static List<Plan> steps(Plan relation) {
        return isLeaf(relation)
                ? List.of(relation)
                : Exprs.concat(
                        relation.inputs().stream()
                                .flatMap(input -> steps(input).stream())
                                .distinct()
                                .toList(),
                        List.of(relation));
    }

    public static List<Plan> leaves(Plan relation) {
        return steps(relation).stream().filter(Relations::isLeaf).toList();
    }

    public static boolean isLeaf(Plan step) {
        return step instanceof Plan.Window || step instanceof Plan.TableRows || step instanceof Plan.Read;
    }

    public static List<Plan.Window> windows(Plan relation) {
        return leaves(relation).stream()
                .filter(Plan.Window.class::isInstance)
                .map(Plan.Window.class::cast)
                .toList();
    }

    /** Whether it steps only at the ends of slides. */
    public static boolean isPeriodic(Plan relation) {
        return windows(relation).stream().allMatch(window -> window.clause().slideSeconds() > 0);
    }

    /** What a step computes from the rows of its inputs. */
    public static List<Expr> expressionsOf(Plan step) {
        return switch (step) {
            case Plan.Filter filter -> filter.conditions();
            case Plan.Project project -> project.values();
            case Plan.Join join -> join.conditions();
            case Plan.Aggregate aggregate -> aggregate.rowExpressions();
            default -> List.of();
        };
    }

    /**
     * The parts of the expressions that must give a row the same value when it goes as when it came. What depends on
     * one window alone is not among them, since it is computed once and kept with the row.
     */
    static List<Expr> repeatedParts(Plan relation) {
        return steps(relation).stream()
                .filter(Relations::keepsRows)
                .flatMap(keeper -> steps(keeper).stream())
                .filter(step -> step instanceof Plan.Join
                        || (!isLeaf(step)
                                && step.inputs().stream()
                                        .flatMap(input -> steps(input).stream())
                                        .anyMatch(Relations::keepsRows)))
                .flatMap(step -> expressionsOf(step).stream())
                .flatMap(expr -> Exprs.parts(expr).stream())
                .toList();
    }

    /** Whether a change in a file would be missed, or would leave rows behind that ought to go. */
    static boolean needsFixedFiles(Plan relation) {
        return leaves(relation).size() > windows(relation).size()
                || repeatedParts(relation).stream()
                        .anyMatch(part -> part instanceof Expr.Call call
                                && call.function().preparer() != null
                                && PerBatch.class.isAssignableFrom(
                                        call.function().preparer().type()));
    }

    private static boolean keepsRows(Plan step) {
        return step instanceof Plan.Join || step instanceof Plan.Aggregate;
    }
}
