package io.tapscope.rts.engine;

import io.tapscope.codegen.generate.CompiledQuery;
import io.tapscope.codegen.generate.SharedSource;
import io.tapscope.codegen.plan.Shedding;
import io.tapscope.codegen.share.Candidate;
import io.tapscope.codegen.share.SharingPlan;
import io.tapscope.lowlevel.shared.SharedCode;
import io.tapscope.registry.kernel.ConditionCode;
import io.tapscope.registry.node.Parameters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the low-level nodes get their packets, from one edit to the next. The queries that are shed alike form a lane,
 * which has one prefilter; outside live capture, all are in one.
 *
 * @param highestLevel the level of {@link Overload} at which all is shed that may be
 */
record Arrangement(List<LanePlan> lanes, Parameters parameters, int highestLevel) {
    /** Down to one packet in 1,024. */
    private static final int MOST_HALVINGS = 10;

    /**
     * One lane.
     *
     * @param shared null if its nodes work alone
     * @param kept the condition of a lane that is shed by value
     * @param spareLevels up to this level of overload, only lower priorities are shed
     */
    record LanePlan(
            Shedding.Method method,
            List<Deployment> queries,
            List<String> nodes,
            @Nullable SharedCode shared,
            @Nullable ConditionCode kept,
            int spareLevels) {
        int halvingsAt(int level) {
            return Math.clamp(level - spareLevels, 0, stepsOf(method));
        }
    }

    static Arrangement of(List<Deployment> queries, Parameters parameters, boolean shares, boolean sheds) {
        Map<Shedding, List<Deployment>> alike = new LinkedHashMap<>();
        for (Deployment query : queries) {
            alike.computeIfAbsent(sheds ? query.shedding() : Shedding.NEVER, _ -> new ArrayList<>())
                    .add(query);
        }
        List<LanePlan> lanes = new ArrayList<>();
        int levels = 0;
        for (Shedding.Priority priority : Shedding.Priority.values()) {
            int steps = 0;
            for (Map.Entry<Shedding, List<Deployment>> lane : alike.entrySet()) {
                if (lane.getKey().priority() == priority) {
                    lanes.add(lane(lane.getKey(), lane.getValue(), parameters, shares, levels));
                    steps = Math.max(steps, stepsOf(lane.getKey().method()));
                }
            }
            levels += steps;
        }
        return new Arrangement(lanes, parameters, levels);
    }

    private static LanePlan lane(
            Shedding shedding, List<Deployment> queries, Parameters parameters, boolean shares, int spareLevels) {
        List<Candidate> nodes = new ArrayList<>();
        List<CompiledQuery> owners = new ArrayList<>();
        for (Deployment query : queries) {
            nodes.addAll(query.candidates());
            owners.addAll(Collections.nCopies(query.candidates().size(), query.compiled()));
        }
        SharingPlan plan = shares && nodes.size() > 1 ? new SharingPlan(nodes) : null;
        return new LanePlan(
                shedding.method(),
                queries,
                nodes.stream().map(node -> node.node().name()).toList(),
                plan != null && plan.isWorthwhile() ? SharedSource.compile(plan, owners, parameters) : null,
                shedding.method() == Shedding.Method.VALUE
                        ? queries.getFirst().compiled().condition(shedding.kept())
                        : null,
                spareLevels);
    }

    private static int stepsOf(Shedding.Method method) {
        return method.samples() ? MOST_HALVINGS : method == Shedding.Method.VALUE ? 1 : 0;
    }
}
