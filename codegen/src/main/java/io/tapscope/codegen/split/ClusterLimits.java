package io.tapscope.codegen.split;

import io.tapscope.codegen.plan.Service;
import org.jspecify.annotations.Nullable;

/** Says why a node cannot be part of a query over many taps. */
final class ClusterLimits {
    private static final String INSTEAD = "; run it on each tap, with a kafka sink for its rows";

    private ClusterLimits() {}

    /** Null if a tap can run it on its own packets. */
    static @Nullable String onTap(Operation operation, Service.Routing routing) {
        return switch (operation) {
            case Operation.Feed _, Operation.TableRows _ ->
                "it reads a table, a journal or CaptureStats as a stream, which is no tap's traffic" + INSTEAD;
            case Operation.Decode _, Operation.Defragment _
            when routing != Service.Routing.SYMMETRIC ->
                "it follows conversations, and a tap may see only a part of one; if each tap sees whole conversations,"
                        + " say so with DEFINE { routing symmetric; }";
            default -> null;
        };
    }

    /** Null if its state follows from rows that a checkpoint can keep. */
    static @Nullable String inCluster(Operation operation) {
        String step = switch (operation) {
            case Operation.Select _,
                    Operation.Union _,
                    Operation.Aggregate _,
                    Operation.Sort _,
                    Operation.Limit _,
                    Operation.Join _,
                    Operation.Slide _,
                    Operation.Repeat _ -> null;
            case Operation.Apply apply ->
                apply.operator().state().isEmpty() ? null : apply.operator().name();
            case Operation.Updates _ -> "a window that steps";
            case Operation.Session _, Operation.CoarseSort _ -> "a session";
            case Operation.Lag lag ->
                lag.keys().windows().stream().anyMatch(key -> key.ofClock() != null)
                        ? null
                        : "a lag with no window and no WITHIN";
            case Operation.Running _ -> "a group that outlives its window";
            case Operation.Sample _ -> "sampling";
            default -> "a clock that follows a column";
        };
        return step == null ? null : step + " has state that can be neither merged nor put in a checkpoint" + INSTEAD;
    }

    static String unordered() {
        return "it needs decoded rows in order, and those of several taps have none; group them, without first or last";
    }
}
