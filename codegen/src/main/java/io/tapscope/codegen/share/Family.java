package io.tapscope.codegen.share;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.plan.State;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Aggregations that one table can serve, if it has all of their states and the keys of the finest.
 *
 * @param parts the smaller families to fall back on
 */
public record Family(List<Member> members, Set<Expr> keys, List<Family> parts) {
    /** Every packet updates all states, whichever queries it is for. */
    private static final int MOST_STATES = 12;

    /** A node by its place among all, with the number of its predicate. */
    public record Member(int place, int predicate, Candidate.Grouping grouping) {}

    /** A family in the making. */
    private record Draft(Set<Expr> keys, Set<State> states, List<Member> members) {
        /** A total is so cheap to keep that no grouping need feed it. */
        boolean takes(Candidate.Grouping grouping) {
            long added = grouping.states().stream()
                    .filter(state -> !states.contains(state))
                    .count();
            return keys.containsAll(grouping.keys())
                    && keys.isEmpty() == grouping.keys().isEmpty()
                    && (added == 0 || states.size() + added <= MOST_STATES);
        }
    }

    /** Those that have more than one member. */
    static List<Family> among(List<Member> members) {
        List<Draft> drafts = new ArrayList<>();
        for (Member member : members.stream()
                .sorted(Comparator.comparingInt(each -> -each.grouping.keys().size()))
                .toList()) {
            Draft draft = drafts.reversed().stream()
                    .filter(each -> each.takes(member.grouping))
                    .findFirst()
                    .orElse(null);
            if (draft == null) {
                draft = new Draft(member.grouping.keys(), new HashSet<>(), new ArrayList<>());
                drafts.add(draft);
            }
            draft.states.addAll(member.grouping.states());
            draft.members.add(member);
        }
        return of(drafts.stream().map(Draft::members).toList());
    }

    public boolean hasSeveralWindows() {
        return divide(members, member -> member.grouping.windows()).size() > 1;
    }

    public boolean hasSeveralPredicates() {
        return divide(members, Member::predicate).size() > 1;
    }

    /** The first member of each list has its finest keys. */
    private static List<Family> of(Collection<List<Member>> lists) {
        return lists.stream()
                .filter(members -> members.size() > 1)
                .map(members -> new Family(members, members.getFirst().grouping.keys(), partsOf(members)))
                .toList();
    }

    /**
     * The coarser groupings leave first. Then shards give way to slices or to fragments, whichever are fewer tables.
     */
    private static List<Family> partsOf(List<Member> members) {
        Set<Expr> finest = members.getFirst().grouping.keys();
        List<List<Member>> byKeys =
                divide(members, member -> member.grouping.keys().equals(finest));
        if (byKeys.size() > 1) {
            return Exprs.concat(of(byKeys.subList(0, 1)), among(byKeys.getLast()));
        }
        return of(Stream.of(divide(members, member -> member.grouping.windows()), divide(members, Member::predicate))
                .filter(lists -> lists.size() > 1)
                .min(Comparator.comparingInt(List::size))
                .orElse(List.of()));
    }

    private static List<List<Member>> divide(List<Member> members, Function<Member, Object> trait) {
        return List.copyOf(members.stream()
                .collect(Collectors.groupingBy(trait, LinkedHashMap::new, Collectors.toList()))
                .values());
    }
}
