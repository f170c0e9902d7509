package io.tapscope.codegen.share;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.Field;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.lowlevel.shared.SharedCode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;

/** What the low-level nodes that read one stream of packets do together. */
public final class SharingPlan {
    /** For fewer nodes that share no table, handing out the packets costs more than a prefilter saves. */
    private static final int FEWEST_FILTERED = 4;

    private final List<Candidate> nodes;
    private final List<SharedCode.Member> members = new ArrayList<>();
    private final Map<Set<Expr>, Integer> predicates = new HashMap<>();
    private final Map<Field, Map<Expr, BitSet>> indexed = new LinkedHashMap<>();
    private final Map<Expr, BitSet> tested = new LinkedHashMap<>();
    private final List<Family> families;

    public SharingPlan(List<Candidate> nodes) {
        this.nodes = nodes;
        Map<Expr, Integer> uses = new HashMap<>();
        Map<Field, Integer> usesOfField = new HashMap<>();
        Map<Expr, Field> fields = new HashMap<>();
        nodes.forEach(node -> node.conditions().forEach(condition -> uses.merge(condition, 1, Integer::sum)));
        uses.forEach((condition, count) -> {
            Field field = Ranges.fieldOf(condition);
            if (field != null) {
                fields.put(condition, field);
                usesOfField.merge(field, count, Integer::sum);
            }
        });
        fields.values().removeIf(field -> requireNonNull(usesOfField.get(field)) == 1);
        BitSet inFamily = new BitSet();
        Family.among(aggregations(_ -> 0))
                .forEach(family -> family.members().forEach(member -> inFamily.set(member.place())));
        for (int place = 0; place < nodes.size(); place++) {
            boolean whole = inFamily.get(place);
            members.add(member(
                    nodes.get(place).conditions(),
                    whole,
                    condition -> whole || fields.containsKey(condition) || requireNonNull(uses.get(condition)) > 1,
                    fields));
        }
        families = Family.among(aggregations(place -> members.get(place).predicate()));
    }

    public boolean isWorthwhile() {
        return !families.isEmpty()
                || members.stream()
                                .filter(member -> member.predicate() != SharedCode.NO_PREDICATE)
                                .count()
                        >= FEWEST_FILTERED;
    }

    public List<Candidate> nodes() {
        return nodes;
    }

    /** One for each node. */
    public List<SharedCode.Member> members() {
        return members;
    }

    public int predicates() {
        return predicates.size();
    }

    /** The conditions that an index on a field answers, each with the predicates that have it. */
    public Map<Field, Map<Expr, BitSet>> indexed() {
        return indexed;
    }

    /** The other conditions of the prefilter, cheapest first. */
    public List<Map.Entry<Expr, BitSet>> tested() {
        return tested.entrySet().stream()
                .sorted(Comparator.comparingInt(test -> Exprs.cost(test.getKey())))
                .toList();
    }

    public List<Family> families() {
        return families;
    }

    private List<Family.Member> aggregations(IntUnaryOperator predicateOf) {
        List<Family.Member> found = new ArrayList<>();
        for (int place = 0; place < nodes.size(); place++) {
            Candidate.Grouping grouping = nodes.get(place).grouping();
            if (grouping != null) {
                found.add(new Family.Member(place, predicateOf.applyAsInt(place), grouping));
            }
        }
        return found;
    }

    private SharedCode.Member member(
            List<Expr> conditions, boolean needsBit, Predicate<Expr> shared, Map<Expr, Field> fields) {
        Set<Expr> covered = new LinkedHashSet<>();
        long bits = 0;
        for (int i = 0; i < conditions.size(); i++) {
            if (shared.test(conditions.get(i))) {
                covered.add(conditions.get(i));
                bits |= 1L << i;
            }
        }
        if (covered.isEmpty() && !needsBit) {
            return new SharedCode.Member(SharedCode.NO_PREDICATE, 0);
        }
        int predicate = predicates.computeIfAbsent(covered, _ -> predicates.size());
        for (Expr condition : covered) {
            Field field = fields.get(condition);
            (field == null ? tested : indexed.computeIfAbsent(field, _ -> new LinkedHashMap<>()))
                    .computeIfAbsent(condition, _ -> new BitSet())
                    .set(predicate);
        }
        return new SharedCode.Member(predicate, bits);
    }
}
