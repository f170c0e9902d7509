package io.tapscope.codegen.share;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.plan.ExprText;
import io.tapscope.codegen.split.PlanText;
import io.tapscope.codegen.split.QueryPlan;
import java.util.List;

/** Describes for {@code explain} what queries share. */
public final class SharingText {
    private static final int MOST_NAMED = 6;

    private final SharingPlan plan;
    private final StringBuilder text = new StringBuilder();

    private SharingText(SharingPlan plan) {
        this.plan = plan;
    }

    /** Empty if they share nothing. Each comes after those that it reads. */
    public static String of(List<QueryPlan> queries) {
        Twins twins = new Twins(queries);
        SharingText out = new SharingText(new SharingPlan(queries.stream()
                .flatMap(query -> query.nodes().stream())
                .filter(node -> node.inputs().isEmpty() && twins.runs(node))
                .map(Candidate::of)
                .toList()));
        twins.originals()
                .forEach((twin, original) -> out.text.append("  " + twin + " is the same as " + original + "\n"));
        if (out.plan.isWorthwhile()) {
            out.prefilter();
            out.plan.families().forEach(out::family);
        }
        return out.text.isEmpty() ? "" : "shared\n" + out.text;
    }

    private void prefilter() {
        text.append("  prefilter: " + counted(plan.predicates(), "predicate") + "\n");
        plan.indexed()
                .forEach((field, conditions) -> PlanText.line(
                        "index",
                        (field.equals(Fields.TRANSPORT_KIND) ? "the protocol" : field.name()) + ", for "
                                + counted(conditions.size(), "condition"),
                        text));
        plan.tested().forEach(test -> PlanText.conditions("once", List.of(test.getKey()), text));
    }

    private void family(Family family) {
        text.append("  " + kindOf(family) + ": " + names(family.members()) + "\n");
        PlanText.line("group by", family.keys().stream().map(ExprText::of).collect(joining(", ")), text);
        PlanText.line(
                "feeds",
                names(family.members().stream()
                        .filter(member -> !member.grouping().keys().equals(family.keys()))
                        .toList()),
                text);
        String smaller = family.parts().stream()
                .limit(MOST_NAMED)
                .map(part -> kindOf(part) + " of " + part.members().size())
                .collect(joining(", "));
        PlanText.line(
                "or else",
                smaller.isEmpty() ? "a table each" : smaller + (family.parts().size() > MOST_NAMED ? ", ..." : ""),
                text);
    }

    private String names(List<Family.Member> members) {
        return members.stream()
                        .limit(MOST_NAMED)
                        .map(member -> plan.nodes().get(member.place()).node().name())
                        .collect(joining(", "))
                + (members.size() > MOST_NAMED ? " and " + (members.size() - MOST_NAMED) + " more" : "");
    }

    private static String kindOf(Family family) {
        return family.hasSeveralPredicates()
                ? (family.hasSeveralWindows() ? "data shards" : "data fragments")
                : family.hasSeveralWindows() ? "time slices" : "one table";
    }

    private static String counted(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
