package io.tapscope.registry.kernel;

import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.Batch;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * A node's conditions on one thread. It times them on a sample of the batches, and tests first those that discard the
 * most rows for their cost. A condition that is not pure keeps its place, and so sees the same rows in any order.
 */
final class Conditions {
    private static final int BATCHES_PER_SAMPLE = 32;
    private static final int SAMPLES_PER_REVIEW = 16;

    /** Timing is noisy, so a condition must be clearly better to overtake another. */
    private static final double MARGIN = 1.25;

    private final Step[] steps;
    private final NodeCounters counters;
    private final LongSupplier clock;
    private long batches;

    private static final class Step {
        final ConditionCode code;
        final long bit;
        Evaluation evaluation;
        long rowsIn;
        long rowsOut;
        long nanos;

        Step(ConditionCode code, int number, Evaluation evaluation) {
            this.code = code;
            this.evaluation = evaluation;
            bit = number < Long.SIZE ? 1L << number : 0;
        }

        double nanosPerDiscard() {
            return rowsIn == rowsOut ? Double.POSITIVE_INFINITY : (double) nanos / (rowsIn - rowsOut);
        }

        boolean overtakes(Step earlier) {
            return code.isPure() && earlier.code.isPure() && MARGIN * nanosPerDiscard() < earlier.nanosPerDiscard();
        }
    }

    Conditions(List<ConditionCode> codes, NodeContext context, LongSupplier clock) {
        this.clock = clock;
        counters = context.counters();
        steps = new Step[codes.size()];
        for (int i = 0; i < steps.length; i++) {
            steps[i] = new Step(codes.get(i), i, codes.get(i).binder().apply(context.parameters(), context));
        }
    }

    /**
     * Narrows a selection, and returns its new size.
     *
     * @param tested a bit for each condition that is known to hold
     * @param node is that of the node's projection, and starts its batch here too
     */
    int filter(Batch batch, int[] selection, int count, long tested, Evaluation node) {
        // All at once, so that they see one version of a table.
        node.startBatch();
        for (Step step : steps) {
            step.evaluation.startBatch();
            step.evaluation.rowsBefore = node.rowsBefore;
            step.evaluation.state = node.state;
        }
        boolean timed = steps.length > 1 && ++batches % BATCHES_PER_SAMPLE == 0;
        for (int i = 0; i < steps.length && count > 0; i++) {
            Step step = steps[i];
            if ((tested & step.bit) == 0) {

                count = timed
                        ? measure(step, batch, selection, count)
                        : step.code.condition().filter(batch, selection, count, step.evaluation);
            }
        }
        if (timed && batches % (BATCHES_PER_SAMPLE * SAMPLES_PER_REVIEW) == 0) {
            reorder();
        }
        return count;
    }

    void rebind(Parameters parameters, NodeContext context) {
        for (Step step : steps) {
            step.evaluation.release();
            step.evaluation = step.code.binder().apply(parameters, context);
        }
    }

    private int measure(Step step, Batch batch, int[] selection, int count) {
        long start = clock.getAsLong();
        int kept = step.code.condition().filter(batch, selection, count, step.evaluation);
        step.nanos += clock.getAsLong() - start;
        step.rowsIn += count;
        step.rowsOut += kept;
        return kept;
    }

    private void reorder() {
        for (int i = 1; i < steps.length; i++) {
            Step step = steps[i];
            int place = i;
            for (; place > 0 && step.overtakes(steps[place - 1]); place--) {
                steps[place] = steps[place - 1];
            }
            steps[place] = step;
            counters.reorderings += place < i ? 1 : 0;
        }
        for (Step step : steps) {
            step.rowsIn = 0;
            step.rowsOut = 0;
            step.nanos = 0;
        }
    }
}
